package prealloc_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/prealloc"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, prealloc.Analyzer, settings.All, "prealloc")
}

func TestFixesSuitTheGoVersion(t *testing.T) {
	module, err := filepath.Abs(filepath.Join("testdata", "old"))
	if err != nil {
		t.Fatal(err)
	}
	analysistest.RunWithSuggestedFixes(t, module, prealloc.Analyzer, "old")
}
