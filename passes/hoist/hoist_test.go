package hoist_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/hoist"
)

func TestFindingsAndFixes(t *testing.T) {
	checktest.Run(t, hoist.Analyzer, settings.All, "hoist")
}
