package calls

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, Analyzer, settings.All, "calls/...")
}

func TestFixesKeepOutput(t *testing.T) {
	checktest.KeepsOutput(t, Analyzer, checktest.Testdata(t), "calls/current")
}
