package hoist

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

// mostCompared bounds the later computations that one is compared with, to keep the work linear.
const mostCompared = 64

// repeated reports the computations of one function, given in order, that it has made before.
func (c *checker) repeated(computations []inspector.Cursor) {
	if len(computations) < 2 {
		return
	}
	width := func(at inspector.Cursor) token.Pos { return at.Node().End() - at.Node().Pos() }
	alike := map[token.Pos][]inspector.Cursor{}
	for _, at := range computations {
		alike[width(at)] = append(alike[width(at)], at)
	}
	covered := map[ast.Node]bool{} // by a finding on it, or on an expression around it
	for _, first := range computations {
		later := alike[width(first)][1:]
		if alike[width(first)] = later; covered[first.Node()] {
			continue
		}
		for _, at := range c.repeats(first, later[:min(len(later), mostCompared)]) {
			for n := range ast.Preorder(at.Node()) {
				covered[n] = true
			}
		}
	}
}

// repeats reports those of later that compute what first has, and returns them with first.
func (c *checker) repeats(first inspector.Cursor, later []inspector.Cursor) []inspector.Cursor {
	e := first.Node().(ast.Expr)
	stmt, ok := statementOf(first)
	var again []inspector.Cursor
	risk := effects.Safe
	for _, at := range later {
		if !ok || !c.isRepeat(e, stmt, at) {
			continue
		}
		change := c.Values.Change(e, stmt, at)
		if change == effects.Seen || change > risk && len(again) > 0 {
			break // what is certain is worth more than what has a condition
		}
		again, risk = append(again, at), change
	}
	b, shareable := c.shareable(first)
	if len(again) == 0 || !shareable {
		return nil
	}
	if _, pure := c.Values.Inputs(e); !pure || !c.savesGarbage(first, again) {
		return nil
	}
	cost := check.Cost{
		Rule: ruleRepeated, Node: again[0].Node(), Price: c.GarbageOf(again[0].Node()).Price(),
		What: model.Text(e) + " is computed again", Why: "its first result is not reused",
		Related: []analysis.RelatedInformation{{Pos: e.Pos(), End: e.End(), Message: "first computed here"}},
	}
	for _, at := range again[1:] {
		cost.Also = append(cost.Also, at.Node())
	}
	if len(again) > 1 {
		cost.What = fmt.Sprintf("%s is computed %d times", model.Text(e), len(again)+1)
	}
	if risk == effects.Safe {
		cost.Remedy, cost.Fix = finding.Proven("keep it in a variable", finding.Obscure), c.reuse(first, b, again)
		if c.isCostly(again[0].Node().(ast.Expr)) {
			cost.Remedy.Clarity = finding.AsClear
		}
	} else {
		cost.Remedy = finding.Conditional("if the calls in between do not change its operands, keep it in a variable")
	}
	c.Record(cost)
	return append(again, first)
}

// savesGarbage reports whether a variable saves an allocation, and adds none on a path that computes
// only first. It would to a look-up of string(b) in a map, before a store under that key.
func (c *checker) savesGarbage(first inspector.Cursor, again []inspector.Cursor) bool {
	if c.GarbageOf(first.Node()).Objects == 0 || c.GarbageOf(again[0].Node()).Objects == 0 {
		return false
	}
	escapes := func(at inspector.Cursor) bool {
		for loop := range effects.Loops(at) {
			if !loop.Contains(first) && is.RangeOverFunc(c.TypesInfo, loop.Node()) {
				return true // the body is a closure, which would capture the variable
			}
		}
		garbage := c.GarbageOf(at.Node())
		return garbage.Escapes || !garbage.OnStack
	}
	mayBeOnStack := c.GarbageOf(first.Node()).OnStack || c.Model.Escapes(first.Node().(ast.Expr)) == model.No
	return !mayBeOnStack || !slices.ContainsFunc(again, escapes)
}

// isRepeat reports whether at is e again, on a normal path, where a variable declared before stmt is in scope.
func (c *checker) isRepeat(e ast.Expr, stmt, at inspector.Cursor) bool {
	if !is.Within(at.Node(), stmt.Parent().Node()) || !c.Effects.Same(e, at.Node().(ast.Expr)) {
		return false
	}
	_, shareable := c.shareable(at)
	return shareable && !c.Paths.At(at.Node().Pos()).Cold
}

// reuse keeps the result of first for the computations that repeat it:
//
//	                                       query := u.Query()
//	name := u.Query().Get("name")      =>  name := query.Get("name")
//	sort := u.Query().Get("sort")          sort := query.Get("sort")
func (c *checker) reuse(first inspector.Cursor, b binding, again []inspector.Cursor) *analysis.SuggestedFix {
	e := first.Node().(ast.Expr)
	stmt, ok := c.statementLedBy(first)
	if !ok {
		return nil
	}
	fix := c.src.Fix(stmt, "Compute it once")
	name := c.variableFor(fix, stmt, b, again)
	if name == "" {
		name = fix.At(stmt).Fresh(c.nameFor(e)...)
		fix.InsertBefore(stmt, name+" := "+fix.AtMargin(e))
		fix.Replace(e, name)
	}
	for _, at := range again {
		fix.Replace(at.Node(), name)
	}
	return fix.Build()
}

// variableFor returns the name of the variable that stmt declares for the value, if all of again can see it.
func (c *checker) variableFor(fix *rewrite.Fix, stmt inspector.Cursor, b binding, again []inspector.Cursor) string {
	if b.alone() && b.decl == stmt && all(again, func(at inspector.Cursor) bool { return fix.At(at).Sees(b.variable) }) {
		return b.variable.Name()
	}
	return ""
}
