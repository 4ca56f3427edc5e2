package noalloc_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/noalloc"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, noalloc.Analyzer, settings.Auto, "noalloc") }
