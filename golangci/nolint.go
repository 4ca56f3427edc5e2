package golangci

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
)

// wellFormed matches comments that golangci-lint surely takes as we do.
var wellFormed = regexp.MustCompile(`^// ?nolint(:([\w-]+, ?)*(perflint|all)(, ?[\w-]+)*)? *(//|$)`)

// vouchForNoLint reports an issue on each //nolint comment that suppresses a finding, for
// golangci-lint to filter out. Otherwise it would never see the comment at work, and nolintlint
// would call it unused and remove it under --fix. The findings must be sorted.
func vouchForNoLint(pass *analysis.Pass, all []finding.Finding) {
	compare := func(f finding.Finding, at token.Position) int {
		return cmp.Or(cmp.Compare(f.Span.File, at.Filename), cmp.Compare(f.Span.Start.Line, at.Line))
	}
	for _, d := range pass.ResultOf[directive.Analyzer].(*directive.Set).All() {
		if d.Verb != directive.NoLint || !d.To.IsValid() || !wellFormed.MatchString(d.Comment.Text) {
			continue
		}
		i, _ := slices.BinarySearchFunc(all, pass.Fset.Position(d.From), compare)
		if i < len(all) && compare(all[i], pass.Fset.Position(d.To-1)) <= 0 {
			pass.Report(analysis.Diagnostic{Pos: d.Comment.Pos(), Message: all[i].Message()})
		}
	}
}
