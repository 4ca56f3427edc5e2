package escape_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/escape"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, escape.Analyzer, settings.All, "escape") }
