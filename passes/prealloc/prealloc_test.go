package prealloc_test

import (
	"flag"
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

func TestFirstCapacity(t *testing.T) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	settings.Hosted.RegisterFlags(flags)
	if err := flags.Parse([]string{"-hot=all", "-prealloc.room=128"}); err != nil {
		t.Fatal(err)
	}
	analysistest.RunWithSuggestedFixes(t, checktest.Testdata(t), prealloc.Analyzer, "prealloc/room")
}
