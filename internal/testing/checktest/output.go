package checktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/testing/testenv"
)

// KeepsOutput runs the main package at gopath/src/pkg before and after a check's fixes, and compares
// what it prints. It returns the number of fixes.
func KeepsOutput(t *testing.T, check *analysis.Analyzer, gopath, pkg string) (fixes int) {
	t.Helper()
	action := Analyze(t, []*analysis.Analyzer{check}, gopath, pkg)[0]
	for _, d := range action.Diagnostics {
		fixes += len(d.SuggestedFixes)
	}
	if fixes == 0 {
		t.Fatalf("%s offers no fix in %s", check.Name, pkg)
	}
	before := output(t, action.Package.GoFiles, nil)
	after := output(t, action.Package.GoFiles, Fixed(t, action))
	if len(before) != len(after) {
		t.Fatalf("%s prints %d lines before the fixes and %d after", pkg, len(before), len(after))
	}
	for i := range before {
		if before[i] != after[i] {
			t.Errorf("line %d of the output of %s changes\nfrom %s\n  to %s", i+1, pkg, before[i], after[i])
		}
	}
	return fixes
}

// output runs a program of files, some of them changed, and returns the lines that it prints.
func output(t *testing.T, files []string, changed map[string][]byte) []string {
	dir := t.TempDir()
	args := []string{"run", "-trimpath"}
	for _, name := range files {
		text, err := os.ReadFile(name)
		if fixed, ok := changed[name]; ok {
			text = fixed
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(name)), text, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, filepath.Base(name))
	}
	return strings.Split(testenv.Run(t, dir, "go", args...), "\n")
}
