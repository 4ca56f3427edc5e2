package copies_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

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

// Drivers keep apart only fixes that overlap, and another check may move a read of the copy.
func TestFixOverlapsEachUseOfTheCopy(t *testing.T) {
	t.Setenv("GOVERSION", "go1.26.0")
	action := checktest.Analyze(t, []*analysis.Analyzer{copies.Analyzer}, checktest.Testdata(t), "copies/moved")[0]
	if len(action.Diagnostics) != 1 || len(action.Diagnostics[0].SuggestedFixes) != 1 {
		t.Fatalf("got %v, want one fix", action.Diagnostics)
	}
	edits := action.Diagnostics[0].SuggestedFixes[0].TextEdits
	for id := range action.Package.TypesInfo.Uses {
		covers := func(e analysis.TextEdit) bool { return e.Pos <= id.Pos() && id.End() <= e.End }
		if id.Name == "r" && !slices.ContainsFunc(edits, covers) {
			t.Errorf("%s: no edit covers r", action.Package.Fset.Position(id.Pos()))
		}
	}
}
