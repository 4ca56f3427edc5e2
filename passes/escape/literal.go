package escape

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// literal reports an object that would be on the stack if the compiler knew the callee it is lent to.
func (f *finder) literal(site *flow.Site) {
	if site.OnStack != model.No || f.Graph.Cause(site.Cell) != flow.PassedIndirect || f.WithoutUnknownCallees().Escapes(site.Cell) != model.No {
		return
	}
	node, reason := site.Source.Node, f.Explain(site.Cell)
	lit, _ := node.(*ast.CompositeLit)
	_, slice := typed.Core(site.Source.Type).(*types.Slice)
	singleton := slice && lit != nil && len(lit.Elts) == 1
	borrows := f.borrows(reason)
	if reason.Captured || !f.passedItself(site, reason) ||
		site.Kind != flow.Variadic && !singleton && !borrows {
		return // the callee may well keep it
	}
	cost := check.Cost{
		Rule: literalRule, Node: node, What: f.Model.Label(site) + " is allocated on the heap", Why: reason.Text, Related: reason.Path,
		Advice: "reuse one that lives longer, or call the concrete type", Price: check.Allocating(1, f.Model.Layout.Shape(site.Source.Type).Size),
	}
	if holder := f.holder(node, reason); holder != nil && f.stored(holder) {
		cost.Worth = finding.Modest
	} else if !borrows && !(f.RunsEveryTurn(node.Pos()) && f.callsUnknown(reason)) {
		cost.Worth = finding.Modest
	}
	if !borrows || cost.Worth == finding.Modest {
		cost.Advice = "reuse one that lives longer if nothing keeps it, or call the concrete type"
	}
	if site.Kind == flow.Variadic {
		cost.Why, cost.Advice = "the compiler does not know the callee", "pass a reused slice with ..."
		cost.Worth = finding.Modest
		if types.IsInterface(typed.Core(site.Source.Type).(*types.Slice).Elem()) {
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
	return f.holder(site.Source.Node, reason) != nil || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return unsliced(arg) == site.Source.Node })
}

// holder returns the variable that is declared to hold node and is an argument of the call that reason ends in.
func (f *finder) holder(node ast.Node, reason model.Reason) *types.Var {
	for _, arg := range reason.Node.(*ast.CallExpr).Args {
		if v := f.Effects.Var(unsliced(arg)); v != nil {
			if value, _ := f.Effects.Initializer(v); value == node {
				return v
			}
		}
	}
	return nil
}

func unsliced(e ast.Expr) ast.Expr {
	if slice, ok := e.(*ast.SliceExpr); ok {
		return slice.X
	}
	return e
}
