package golangci

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"sort"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/directive"
)

// wellFormed matches comments that golangci-lint surely takes as we do.
var wellFormed = regexp.MustCompile(`^// ?nolint(:([\w-]+, ?)*(perflint|all)(, ?[\w-]+)*)? *(//|$)`)

// reportNoLint reports an issue on each //nolint comment that suppresses a finding, for
// golangci-lint to filter out. Otherwise it would never see the comment at work, and nolintlint
// would call it unused and remove it under --fix.
func reportNoLint(pass *analysis.Pass, selection *check.Selection) {
	var ignored []int
	for i := range selection.Verdicts {
		if selection.Verdicts[i].Ignored {
			ignored = append(ignored, i)
		}
	}
	pos := func(i int) token.Pos { return selection.Diagnostics[i].Pos }
	slices.SortStableFunc(ignored, func(i, j int) int { return cmp.Compare(pos(i), pos(j)) })
	for _, d := range pass.ResultOf[directive.Analyzer].(*directive.Set).All() {
		if d.Verb != directive.NoLint || !d.To.IsValid() || !wellFormed.MatchString(d.Comment.Text) {
			continue
		}
		first := sort.Search(len(ignored), func(i int) bool { return pos(ignored[i]) >= d.From })
		if first < len(ignored) && pos(ignored[first]) < d.To {
			pass.Report(analysis.Diagnostic{Pos: d.Comment.Pos(), Message: selection.Verdicts[ignored[first]].Message()})
		}
	}
}
