package calls

import (
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkCaseSwitch reports "switch strings.ToLower(s)".
func (k checker) checkCaseSwitch(c inspector.Cursor, _ *types.Func) {
	if c.ParentEdgeKind() == edge.SwitchStmt_Tag {
		k.Record(check.Cost{
			Rule: testRule, Node: c.Node(), What: mapsCase, Price: oneAlloc,
			Remedy: finding.Conditional("test each case with strings.EqualFold, unless there are many or " + foldingMatters),
		})
	}
}
