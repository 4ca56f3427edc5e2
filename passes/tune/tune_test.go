package tune_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/escape"
	"github.com/perflint/perflint/passes/tune"
)

var analyzer = tune.New(escape.Analyzer)

func TestAnalyzer(t *testing.T) { checktest.Run(t, analyzer, settings.All, "tune") }

func TestNeedsEvidence(t *testing.T) {
	checktest.Run(t, analyzer, settings.Auto, "tuneheat")
	checktest.Run(t, analyzer, settings.Warm, "tuneheat")
}
