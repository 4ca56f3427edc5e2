// Package checktest runs a check on the packages under testdata/src.
package checktest

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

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
	for _, result := range analysistest.RunWithSuggestedFixes(t, Testdata(t), surveyed(t, a), packages...) {
		for _, d := range result.Action.Diagnostics {
			for _, fix := range d.SuggestedFixes {
				pkg := result.Action.Package
				for _, id := range rebound(t, pkg, fix.TextEdits) {
					t.Errorf("%s: the fix at %s changes what %s refers to", pkg.Fset.Position(id.Pos()), pkg.Fset.Position(d.Pos), id.Name)
				}
			}
		}
	}
}

// surveyed returns a with a test that an edit will not cost the whole package.
func surveyed(t *testing.T, a *analysis.Analyzer) *analysis.Analyzer {
	var always map[string]survey.TableLog
	analysistest.Run(t, Testdata(t), withLog(a, func(_ *analysis.Pass, log survey.Log) { always = log.Tables }), "empty")
	return withLog(a, func(pass *analysis.Pass, log survey.Log) {
		if log.Everything {
			t.Errorf("in %s, %s asks in a way that no record can track; use a survey.Table", pass.Pkg.Path(), a)
		}
		for name := range log.Tables {
			if _, ok := always[name]; !ok {
				t.Errorf("%s must create the table %q on every run", a, name)
			}
		}
	})
}

// withLog returns a copy of a that hands over the log of the survey when it is done.
func withLog(a *analysis.Analyzer, use func(*analysis.Pass, survey.Log)) *analysis.Analyzer {
	logged := *a
	logged.Requires = append(slices.Clip(a.Requires), survey.Analyzer)
	logged.Run = func(pass *analysis.Pass) (any, error) {
		result, err := a.Run(pass)
		use(pass, pass.ResultOf[survey.Analyzer].(*survey.Survey).Log())
		return result, err
	}
	return &logged
}

func setMode(t testing.TB, mode settings.Mode) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.Hosted.RegisterFlags(flags)
	if err := flags.Set("hot", string(mode)); err != nil {
		t.Fatal(err)
	}
}
