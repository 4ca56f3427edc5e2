// Package checktest runs a check on the packages under testdata/src.
package checktest

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// Testdata returns the repository's testdata folder.
func Testdata(t testing.TB) string { return filepath.Join(testenv.Root(t), "testdata") }

// Run checks "// want" comments and .golden files with -hot set to mode.
func Run(t *testing.T, a *analysis.Analyzer, mode settings.Mode, packages ...string) {
	t.Helper()
	setMode(t, mode)
	for _, result := range analysistest.RunWithSuggestedFixes(t, Testdata(t), a, packages...) {
		if restsOnEverything(result.Action) {
			t.Errorf("%s asks in a way that makes each edit cost the whole package; use a survey.Table", result.Action)
		}
	}
}

func restsOnEverything(action *checker.Action) bool {
	if s, ok := action.Result.(*survey.Survey); ok {
		return s.Log().Everything
	}
	return slices.ContainsFunc(action.Deps, func(dep *checker.Action) bool { return dep.Package == action.Package && restsOnEverything(dep) })
}

func setMode(t testing.TB, mode settings.Mode) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.Hosted.RegisterFlags(flags)
	if err := flags.Set("hot", string(mode)); err != nil {
		t.Fatal(err)
	}
}
