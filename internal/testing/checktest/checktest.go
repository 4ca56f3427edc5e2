// Package checktest runs a check on the packages under testdata/src.
package checktest

import (
	"flag"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/findings/settings"
)

// Testdata returns the repository's testdata folder.
func Testdata() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "testdata")
}

// Run checks "// want" comments and .golden files with -hot set to mode.
func Run(t *testing.T, a *analysis.Analyzer, mode settings.Mode, packages ...string) {
	t.Helper()
	setMode(t, mode)
	analysistest.RunWithSuggestedFixes(t, Testdata(), a, packages...)
}

func setMode(t testing.TB, mode settings.Mode) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.RegisterFlags(flags)
	if err := flags.Set("hot", string(mode)); err != nil {
		t.Fatal(err)
	}
}
