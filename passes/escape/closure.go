package escape

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

func (f *finder) closure(site *flow.Site) {
	node, reason := site.Source.Node, f.Explain(site.Cell)
	var captures, dragged []string
	for _, v := range site.Source.Captures {
		if v.Name() == "" {
			continue
		}
		captures = append(captures, v.Name())
		if f.Model.VarEscapes(v) == model.Yes && f.sameLoop(v.Pos(), node.Pos()) {
			dragged = append(dragged, v.Name())
		}
	}
	cost := check.Cost{
		Rule: closureRule, Node: model.Head(node), Why: reason.Text, Related: reason.Path,
		Subject: strings.Join(captures, ","), Price: check.Allocating(1+len(dragged), 8*int64(1+len(captures))),
		Advice: "create one that is reused, and give it what changes as an argument or a field",
	}
	switch site.Kind {
	case flow.MethodValue:
		cost.What, cost.Subject = "the method value "+model.Text(node), model.Text(node)
		cost.Advice = "bind it once and reuse it, or use a method expression"
	case flow.RangeBody:
		cost.What = "the body of the loop over " + model.Text(node.(*ast.RangeStmt).X)
		cost.Advice = "range over an iterator that the compiler can see, or over a slice"
	case flow.Wrapper:
		cost.What, cost.Node = "the closure that binds the call's arguments", model.Span{From: node.Pos(), To: postponed(node).Lparen}
	default:
		if cost.What = "the closure"; len(captures) > 0 {
			cost.What += " over " + check.List(captures)
		}
	}
	if call := f.constructorCall(site); call != nil {
		made := analysis.RelatedInformation{Pos: node.Pos(), End: cost.Node.End(), Message: "created here"}
		cost.Node, cost.What, cost.Related = call, cost.What+" that "+model.Text(call.Fun)+" returns", slices.Insert(cost.Related, 0, made)
	}
	if cost.What += " is allocated on the heap"; len(dragged) > 0 {
		cost.What += " together with " + check.List(dragged)
	}

	switch {
	case reason.Move == flow.Started:
		// Starting the goroutine costs far more than its closure.
		cost.Advice, cost.Worth = "start fewer goroutines, each with more work", finding.Modest
	case reason.Move == flow.Deferred:
		cost.Advice = "move the body of the loop into a function"
		if !f.RunsEveryTurn(node.Pos()) {
			cost.Worth = finding.Modest
		}
	case f.dependsOnCaller(site):
		cost.Advice, cost.Worth = f.inlinedRemedy(), finding.Minor
	case site.Kind == flow.RangeBody || f.calledInLoop(node, reason):
		cost.Worth = finding.Modest // one allocation serves many calls
	case !f.RunsEveryTurn(cost.Node.Pos()) && (reason.Move != flow.PassedIndirect || !f.Paths.At(cost.Node.Pos()).Unconditional()):
		cost.Worth = finding.Modest // the program means to keep it, or seldom makes it
	case reason.Move != flow.PassedIndirect && f.Heat.Incidental(node.Pos()):
		cost.Worth = finding.Modest
	}
	f.Record(cost)
}

// traversal matches the names of interface methods that call their argument many times.
var traversal = regexp.MustCompile(`(?i)((^|\.)(walk|visit|range|each|iterate|ascend|descend|scan)|foreach)[^.]*$`)

// calledInLoop reports whether a func value goes straight to a callee that calls it in a loop.
func (f *finder) calledInLoop(node ast.Node, reason model.Reason) bool {
	call, ok := reason.Node.(*ast.CallExpr)
	if !ok {
		return false
	}
	index := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return arg == node })
	return index >= 0 && (f.Paths.OfCall(call).Repeats.Has(index) || !f.RunsEveryTurn(node.Pos()) && traversal.MatchString(f.Model.CalleeName(call)))
}

// constructorCall returns the call of the inlined local function that makes a closure and returns it.
// As with any inlined constructor, the cost is that call's: what becomes of its result decides.
func (f *finder) constructorCall(site *flow.Site) *ast.CallExpr {
	call, _ := f.Graph.InlinedAt(site.Scope).(*ast.CallExpr)
	if call == nil || f.Effects.Var(call.Fun) == nil {
		return nil
	}
	if !slices.ContainsFunc(f.Graph.Trace(site.Cell), func(s flow.Step) bool { return s.Node == call && s.Move == flow.Enclosed }) {
		return nil
	}
	return call
}

func postponed(stmt ast.Node) *ast.CallExpr {
	if s, ok := stmt.(*ast.GoStmt); ok {
		return s.Call
	}
	return stmt.(*ast.DeferStmt).Call
}

// dependsOnCaller reports whether a site is on the heap only in the copy of its function that is
// not inlined.
func (f *finder) dependsOnCaller(site *flow.Site) bool {
	return f.Object != nil && f.Model.Inlinable(f.Object) && f.Graph.Returned(site.Cell)
}

func (f *finder) inlinedRemedy() string {
	return "a caller that inlines " + f.Object.Name() + " and does not keep the result pays nothing"
}
