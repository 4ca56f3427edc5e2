package escape_test

import (
	"testing"

	"github.com/perflint/perflint/internal/check/checktest"
	"github.com/perflint/perflint/internal/settings"
	"github.com/perflint/perflint/passes/escape"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, escape.Analyzer, settings.Auto, "escape") }
