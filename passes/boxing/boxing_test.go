package boxing_test

import (
	"testing"

	"github.com/perflint/perflint/internal/check/checktest"
	"github.com/perflint/perflint/internal/settings"
	"github.com/perflint/perflint/passes/boxing"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, boxing.Analyzer, settings.Auto, "boxing") }
