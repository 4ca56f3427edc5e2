package golangci

import (
	"go/token"
	"os"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/fix"
)

// reporter reports for all checks, so that it can make their fixes agree. It leaves out related
// positions, since golangci-lint would make an issue of each.
var reporter = &analysis.Analyzer{
	Name:     "perflint",
	Doc:      "find where Go code pays for an abstraction",
	Requires: []*analysis.Analyzer{analyzers.Suite.Gate, directive.Analyzer},
	Run:      report,
}

func report(pass *analysis.Pass) (any, error) {
	selection := pass.ResultOf[analyzers.Suite.Gate].(*check.Selection)
	reportNoLint(pass, selection)
	shown := map[*token.File][]int{}
	for i, d := range selection.Diagnostics {
		if selection.Verdicts[i].Hidden == gate.Shown {
			shown[pass.Fset.File(d.Pos)] = append(shown[pass.Fset.File(d.Pos)], i)
		}
	}
	for file, indexes := range shown {
		var fixes []*finding.Fix
		for _, i := range indexes {
			if selection.Diagnostics[i].SuggestedFixes != nil && len(fixes) < maxFixes {
				fixes = append(fixes, selection.Verdicts[i].Fix)
			}
		}
		edits := offeredEdits(file.Name(), fixes)
		for _, i := range indexes {
			f, d := selection.Verdicts[i].Fix, selection.Diagnostics[i]
			if d.Related, d.SuggestedFixes = nil, nil; edits[f] != nil {
				d.SuggestedFixes = []analysis.SuggestedFix{{Message: f.Message, TextEdits: textEdits(file, edits[f])}}
			}
			pass.Report(d)
		}
	}
	return nil, nil
}

// maxFixes bounds the fixes of a file in one run, because each may have to carry the edits of all.
const maxFixes = 200

// offeredEdits returns edits for the fixes that golangci-lint can apply. It skips a whole file if
// two edits overlap, drops edits to other files, and does not tidy imports.
func offeredEdits(name string, fixes []*finding.Fix) map[*finding.Fix][]finding.Edit {
	if len(fixes) == 0 {
		return nil
	}
	// Findings are worth reporting even if their fixes cannot be prepared.
	src, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	edits, _ := fix.ForSubsets(name, src, fixes)
	return edits
}

func textEdits(file *token.File, edits []finding.Edit) []analysis.TextEdit {
	result := make([]analysis.TextEdit, len(edits))
	for i, e := range edits {
		result[i] = analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.New)}
	}
	return result
}
