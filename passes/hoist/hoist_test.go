package hoist_test

import (
	"testing"

	"github.com/perflint/perflint/internal/check/checktest"
	"github.com/perflint/perflint/internal/settings"
	"github.com/perflint/perflint/passes/hoist"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, hoist.Analyzer, settings.All, "hoist")
}
