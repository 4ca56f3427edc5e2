package boxing_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/boxing"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, boxing.Analyzer, settings.All, "boxing") }
