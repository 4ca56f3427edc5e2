package golangci

import (
	"go/token"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/fix"
)

// reporter reports for all checks, so that it can make their fixes agree. It leaves out related
// positions, since golangci-lint would make an issue of each.
var reporter = &analysis.Analyzer{
	Name:     "perflint",
	Doc:      "find where Go code pays for an abstraction",
	Requires: append(slices.Clone(analyzers.All), settings.Analyzer, directive.Analyzer),
	Run:      report,
}

func report(pass *analysis.Pass) (any, error) {
	var all []finding.Finding
	for _, check := range analyzers.All {
		all = append(all, pass.ResultOf[check].([]finding.Finding)...)
	}
	slices.SortFunc(all, finding.Compare)
	g, err := gate.For(pass.ResultOf[settings.Analyzer].(*settings.Settings))
	if err != nil {
		return nil, err
	}
	vouchForNoLint(pass, all)
	shown := map[string][]finding.Finding{}
	for _, f := range g.Select(all) {
		shown[f.Span.File] = append(shown[f.Span.File], f)
	}
	if len(shown) == 0 {
		return nil, nil
	}
	lines := indexLines(pass, shown)
	for name, findings := range shown {
		edits := offeredEdits(name, findings)
		for _, f := range findings {
			d := analysis.Diagnostic{Pos: lines.pos(pass, f.Span), Category: f.Rule.Name(), Message: f.Message()}
			if file := pass.Fset.File(d.Pos); edits[f.Fix] != nil && file.Name() == name {
				d.SuggestedFixes = []analysis.SuggestedFix{{Message: f.Fix.Message, TextEdits: textEdits(file, edits[f.Fix])}}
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
func offeredEdits(name string, findings []finding.Finding) map[*finding.Fix][]finding.Edit {
	var fixes []*finding.Fix
	for _, f := range findings {
		if f.Fix != nil && len(fixes) < maxFixes {
			fixes = append(fixes, f.Fix)
		}
	}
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

// lineStarts leads from lines, as //line directives present them, back to the files of a pass.
type lineStarts map[line]token.Pos

type line struct {
	file   string
	number int
}

func indexLines(pass *analysis.Pass, shown map[string][]finding.Finding) lineStarts {
	starts := lineStarts{}
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		for n := 1; n <= file.LineCount(); n++ {
			if at := file.Position(file.LineStart(n)); shown[at.Filename] != nil {
				starts[line{at.Filename, at.Line}] = file.LineStart(n)
			}
		}
	}
	return starts
}

// pos returns the start of span.
func (starts lineStarts) pos(pass *analysis.Pass, span finding.Span) token.Pos {
	start, ok := starts[line{span.File, span.Start.Line}]
	if !ok {
		return pass.Files[0].Package
	}
	file := pass.Fset.File(start)
	// Search from the column on, because cgo lengthens lines and marks the old columns in comments.
	guess := file.Pos(file.Offset(start) + max(span.Start.Column-1, 0))
	for pos := guess; file.Offset(pos) < file.Size() && file.Line(pos) == span.Start.Line; pos++ {
		if file.Position(pos).Column == span.Start.Column {
			return pos
		}
	}
	return start
}
