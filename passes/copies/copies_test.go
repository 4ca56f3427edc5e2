package copies_test

import (
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/copies"
)

func TestFindingsAndFixes(t *testing.T) {
	t.Setenv("GOVERSION", "go1.26.0")
	checktest.Run(t, copies.Analyzer, settings.All, "copies")
}

func TestCopiesThatTheCompilerDrops(t *testing.T) {
	t.Setenv("GOVERSION", "go1.27.0")
	checktest.Run(t, copies.Analyzer, settings.All, "copies/dropped")
}

func TestSizesFollowTheTarget(t *testing.T) {
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "386")
	checktest.Run(t, copies.Analyzer, settings.All, "copies/narrow")
}
