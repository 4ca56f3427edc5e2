package eager_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/eager"
)

func TestFindingsAndFixes(t *testing.T) { checktest.Run(t, eager.Analyzer, settings.All, "eager") }
