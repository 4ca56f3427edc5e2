package layout_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/layout"
)

func TestFindings(t *testing.T) {
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "amd64")
	checktest.Run(t, layout.Analyzer, settings.All, "layout")
}

func TestSizesFollowTheTarget(t *testing.T) {
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "386")
	checktest.Run(t, layout.Analyzer, settings.All, "layout/narrow")
}
