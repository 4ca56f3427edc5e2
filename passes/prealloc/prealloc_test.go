package prealloc_test

import (
	"testing"

	"github.com/perflint/perflint/internal/check/checktest"
	"github.com/perflint/perflint/internal/settings"
	"github.com/perflint/perflint/passes/prealloc"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, prealloc.Analyzer, settings.All, "prealloc")
}
