package escape

import (
	"go/ast"
	"go/types"
	"regexp"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/check"
	"github.com/perflint/perflint/internal/finding"
	"github.com/perflint/perflint/internal/model"
	"github.com/perflint/perflint/internal/model/flow"
	"github.com/perflint/perflint/internal/model/target"
)

// borrower matches the names of callees that by convention only look at an argument or fill it.
var borrower = regexp.MustCompile(`(?i)(^|\.)(read|write|sum|get|has|is|contains|find|lookup|search|seek|match|compare|less|equal|delete|remove|ascend|descend)[^.]*$`)

// literal reports an object that would be on the stack if the compiler knew the callee it is lent to.
func (f *finder) literal(site *flow.Site) {
	if site.OnStack != model.No || f.Graph.Cause(site.Cell) != flow.PassedIndirect || f.WithoutUnknownCallees().Escapes(site.Cell) != model.No {
		return
	}
	node, reason := site.Source.Node, f.Explain(site.Cell)
	lit, _ := node.(*ast.CompositeLit)
	_, slice := target.Core(site.Source.Type).(*types.Slice)
	singleton := slice && lit != nil && len(lit.Elts) == 1
	borrows := borrower.MatchString(f.Model.CalleeName(reason.Node))
	if reason.Captured || !f.passedItself(site, reason) ||
		site.Kind != flow.Variadic && !singleton && !borrows {
		return // the callee may well keep it
	}
	cost := check.Cost{
		Rule: literalRule, Node: node, What: f.Model.Label(site) + " is allocated on the heap", Why: reason.Text, Related: reason.Path,
		Remedy: "reuse one that lives longer, or call the concrete type", Price: check.Allocating(1, f.Model.Layout.Shape(site.Source.Type).Size),
	}
	if !borrows && (!f.RunsEveryTurn(node.Pos()) || typeutil.StaticCallee(f.TypesInfo, reason.Node.(*ast.CallExpr)) != nil) {
		cost.Worth = finding.Modest
	}
	if site.Kind == flow.Variadic {
		cost.Why, cost.Remedy = "the compiler does not know the callee", "pass a reused slice with ..."
		cost.Worth = finding.Modest
		if types.IsInterface(target.Core(site.Source.Type).(*types.Slice).Elem()) {
			cost.Worth = finding.Minor // it matters little beside the boxes in it
		}
	}
	f.Record(cost)
}

// passedItself reports whether an argument of the call that reason ends in is the site, or a variable
// that is declared to hold it, and not something that contains it.
func (f *finder) passedItself(site *flow.Site, reason model.Reason) bool {
	call, ok := reason.Node.(*ast.CallExpr)
	if !ok || site.Kind == flow.Variadic {
		return ok && call == site.Source.Node
	}
	for _, arg := range call.Args {
		if slice, ok := arg.(*ast.SliceExpr); ok {
			arg = slice.X
		}
		if v := f.Effects.Var(arg); v != nil {
			arg, _ = f.Effects.Initializer(v)
		}
		if arg == site.Source.Node {
			return true
		}
	}
	return false
}
