package dispatch_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/dispatch"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, dispatch.Analyzer, settings.All, "dispatch") }
