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
	analysistest.RunWithSuggestedFixes(t, Testdata(t), surveyed(t, a), packages...)
}

// surveyed returns a with a test that its findings can outlast edits.
func surveyed(t *testing.T, a *analysis.Analyzer) *analysis.Analyzer {
	tested := *a
	tested.Requires = append(slices.Clip(a.Requires), survey.Analyzer)
	tested.Run = func(pass *analysis.Pass) (any, error) {
		result, err := a.Run(pass)
		if pass.ResultOf[survey.Analyzer].(*survey.Survey).Log().Everything {
			t.Errorf("in %s, %s asks in a way that makes each edit cost the whole package; use a survey.Table", pass.Pkg.Path(), a)
		}
		return result, err
	}
	return &tested
}

func setMode(t testing.TB, mode settings.Mode) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.Hosted.RegisterFlags(flags)
	if err := flags.Set("hot", string(mode)); err != nil {
		t.Fatal(err)
	}
}
