package format

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, Analyzer, settings.All, "format/sprintf", "format/write", "format/concat", "format/old")
}

func TestFixesKeepOutput(t *testing.T) {
	for _, pkg := range []string{"format/sprintf", "format/write", "format/concat"} {
		t.Run(pkg, func(t *testing.T) { checktest.KeepsOutput(t, Analyzer, checktest.Testdata(t), pkg) })
	}
}
