package escape

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

func (f *finder) closure(site *flow.Site) {
	node, reason := site.Source.Node, f.Explain(site.Cell)
	captures := names(site.Source.Captures)
	cost := check.Cost{
		Rule: closureRule, Node: model.Head(node), What: "the closure", Why: f.why(site, reason), Related: reason.Path,
		Subject: strings.Join(captures, ","), Price: check.Allocating(1, f.Size(site)),
		Remedy: f.closureRemedy(site, reason),
	}
	switch {
	case site.Kind == flow.MethodValue:
		cost.What, cost.Subject = "the method value "+model.Text(node), model.Text(node)
	case site.Kind == flow.RangeBody:
		cost.What = "the body of the loop over " + model.Text(node.(*ast.RangeStmt).X)
	case site.Kind == flow.Wrapper:
		cost.What, cost.Node = "the closure that binds the call's arguments", model.Span{From: node.Pos(), To: postponed(node).Lparen}
	case len(captures) > 0:
		cost.What += " over " + check.List(captures)
	}
	if iterator := f.iterator(site); iterator.fix != nil {
		cost.Remedy, cost.Fix = iterator.Remedy, iterator.fix
	}
	cost.What += " is allocated on the heap"
	f.Record(cost)
}

func (f *finder) closureRemedy(site *flow.Site, reason model.Reason) finding.Remedy {
	node, bound := site.Source.Node, site.Source.Captures
	switch {
	case reason.Move == flow.Deferred:
		return finding.Conditional("move the body of the loop into a function, if the call may run when its iteration ends")
	case reason.Move == flow.Started, site.Kind == flow.RangeBody, site.Kind == flow.Wrapper:
		return finding.Remedy{}
	case site.Kind == flow.MethodValue:
		// A method value copies its receiver, so two are alike only for one pointer or interface value.
		receiver := f.Effects.Var(node.(*ast.SelectorExpr).X)
		if receiver == nil || !f.Effects.Fixed(receiver) || !f.bindsReference(node.(*ast.SelectorExpr)) {
			return finding.Remedy{}
		}
		bound = []*types.Var{receiver}
	}
	loop := f.loopAt(node.Pos())
	if loop == nil {
		if owner := f.receiver(); owner != nil && slices.Equal(bound, []*types.Var{owner}) && f.onlyPassed(site) {
			return finding.Conditional("keep it in a field of " + typed.Name(owner.Type()).Name() + ", if each gets here often and is never copied")
		}
		return finding.Remedy{}
	}
	changing := names(slices.DeleteFunc(slices.Clone(bound), func(v *types.Var) bool { return v.Pos() < loop.Pos() }))
	switch {
	case len(changing) == 0:
		return finding.Conditional("create it before the loop, if the loop usually gets here")
	case f.onlyPassed(site):
		return finding.Conditional("reuse one closure that reads " + check.List(changing) + " from outside the loop" + unlessKept)
	}
	return finding.Remedy{}
}

// bindsReference reports whether a method value holds its operand itself, and that is a pointer or
// an interface value.
func (f *finder) bindsReference(method *ast.SelectorExpr) bool {
	selection := f.TypesInfo.Selections[method]
	receiver := selection.Obj().(*types.Func).Signature().Recv().Type()
	_, pointer := receiver.(*types.Pointer)
	return types.IsInterface(selection.Recv()) || pointer && len(selection.Index()) == 1
}

// names leaves out the variables that the compiler makes up.
func names(vars []*types.Var) (names []string) {
	for _, v := range vars {
		if v.Name() != "" {
			names = append(names, v.Name())
		}
	}
	return names
}

func postponed(stmt ast.Node) *ast.CallExpr {
	if s, ok := stmt.(*ast.GoStmt); ok {
		return s.Call
	}
	return stmt.(*ast.DeferStmt).Call
}
