// Package checktest runs a check on the packages under testdata/src.
package checktest

import (
	"flag"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// Testdata returns the repository's testdata folder.
func Testdata(t testing.TB) string { return filepath.Join(testenv.Root(t), "testdata") }

// Run checks "// want" comments and .golden files with -hot set to mode.
func Run(t *testing.T, a *analysis.Analyzer, mode settings.Mode, packages ...string) {
	t.Helper()
	setMode(t, mode)
	analysistest.RunWithSuggestedFixes(t, Testdata(t), a, packages...)
}

func setMode(t testing.TB, mode settings.Mode) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.Hosted.RegisterFlags(flags)
	if err := flags.Set("hot", string(mode)); err != nil {
		t.Fatal(err)
	}
}
