package checktest

import (
	"cmp"
	"go/token"
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/imports"

	"github.com/perflint/perflint/internal/findings/settings"
)

// Analyze runs checks with -hot=all on the packages under gopath/src that match patterns.
// It returns one action for each check and package.
func Analyze(t testing.TB, checks []*analysis.Analyzer, gopath string, patterns ...string) []*checker.Action {
	t.Helper()
	setMode(t, settings.All)
	pkgs, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule,
		Dir:  gopath,
		Env:  append(os.Environ(), "GOPATH="+gopath, "GO111MODULE=off", "GOFLAGS="),
	}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool { return len(pkg.Syntax) == 0 })
	if packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("%s has errors", patterns)
	}
	graph, err := checker.Analyze(checks, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		if action.Err != nil {
			t.Fatalf("%s: %v", action, action.Err)
		}
	}
	return graph.Roots
}

// Apply returns a file with edits applied and nothing else changed. Identical edits count once.
func Apply(t testing.TB, file *token.File, edits []analysis.TextEdit) []byte {
	t.Helper()
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End))
	})
	var result []byte
	done := 0
	for i, e := range edits {
		if slices.ContainsFunc(edits[:i], func(o analysis.TextEdit) bool {
			return o.Pos == e.Pos && o.End == e.End && string(o.NewText) == string(e.NewText)
		}) {
			continue
		}
		if file.Offset(e.Pos) < done {
			t.Fatalf("%s: edits overlap", file.Position(e.Pos))
		}
		result = append(append(result, text[done:file.Offset(e.Pos)]...), e.NewText...)
		done = file.Offset(max(e.Pos, e.End))
	}
	return append(result, text[done:]...)
}

// Fixed applies all of an action's fixes together, as go vet -fix does, and returns the changed
// files by name.
func Fixed(t testing.TB, action *checker.Action) map[string][]byte {
	t.Helper()
	edits := map[*token.File][]analysis.TextEdit{}
	for _, d := range action.Diagnostics {
		for _, fix := range d.SuggestedFixes {
			file := action.Package.Fset.File(d.Pos)
			edits[file] = append(edits[file], fix.TextEdits...)
		}
	}
	files := map[string][]byte{}
	for file, edits := range edits {
		text, err := imports.Process(file.Name(), Apply(t, file, edits), nil)
		if err != nil {
			t.Fatal(err)
		}
		files[file.Name()] = text
	}
	return files
}
