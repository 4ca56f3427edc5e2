package dispatch_test

import (
	"testing"

	"github.com/perflint/perflint/internal/check/checktest"
	"github.com/perflint/perflint/internal/settings"
	"github.com/perflint/perflint/passes/dispatch"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, dispatch.Analyzer, settings.Auto, "dispatch") }
