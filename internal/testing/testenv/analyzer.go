package testenv

import (
	"go/types"
	"testing"

	"golang.org/x/tools/go/analysis"
)

// Require runs a, after what it requires, on a package that a test has type-checked itself, and adds
// the results to pass. There are no facts.
func Require(t testing.TB, pass *analysis.Pass, a *analysis.Analyzer) {
	t.Helper()
	if pass.ResultOf == nil {
		pass.ResultOf = map[*analysis.Analyzer]any{}
		pass.ImportObjectFact = func(types.Object, analysis.Fact) bool { return false }
		pass.ExportObjectFact = func(types.Object, analysis.Fact) {}
	}
	for _, required := range a.Requires {
		if pass.ResultOf[required] == nil {
			Require(t, pass, required)
		}
	}
	result, err := a.Run(pass)
	if err != nil {
		t.Fatal(err)
	}
	pass.ResultOf[a] = result
}
