package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/live"
	"github.com/perflint/perflint/internal/code/typed"
)

// The optimizer removes more branches than the front end does:
//
//	if _, err := builder.Write(p); err != nil { ... }  // the inlined callee returns nil
//	if int64(int(n)) != n { ... }                      // int has 64 bits
//
// That is too late to change what escapes, so such code is lowered, and then marked as never run.

// LastResult returns what a call surely gives as its last result, once it is inlined.
func (p *Package) LastResult(call *ast.CallExpr) live.Result {
	fn := typeutil.StaticCallee(p.Info, call)
	if fn == nil {
		return live.Varies
	}
	callee := p.Func(fn)
	callee.Prepared()
	return callee.LastResult
}

// decide returns the outcome of cond, if the optimizer knows it. It follows the statement previous.
func (l *lowerer) decide(cond ast.Expr, previous ast.Stmt) (outcome, decided bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		outcome, decided = l.decide(e.X, previous)
		return !outcome, decided && e.Op == token.NOT
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND, token.LOR:
			shortCircuit := e.Op == token.LOR
			x, knowX := l.decide(e.X, previous)
			y, knowY := l.decide(e.Y, nil) // the left operand may assign anything
			switch {
			case knowX && x == shortCircuit, knowY && y == shortCircuit:
				return shortCircuit, true
			}
			return !shortCircuit, knowX && knowY
		case token.EQL, token.NEQ:
			isNil := l.Info.Types[e.Y].IsNil() && l.result(e.X, previous) == live.Nil
			return e.Op == token.EQL, isNil || l.roundTrip(e.X, e.Y) || l.roundTrip(e.Y, e.X)
		}
	}
	result := l.result(cond, previous)
	return result == live.True, result == live.True || result == live.False
}

// result returns what is known of e: a call, or the variable that previous gives a call's last result.
func (l *lowerer) result(e ast.Expr, previous ast.Stmt) live.Result {
	value := ast.Unparen(e)
	if assign, ok := previous.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
		plain := is.PlainAssignment(assign)
		if plain && l.sameVariable(assign.Lhs[len(assign.Lhs)-1], e) {
			value = ast.Unparen(assign.Rhs[0])
		}
	}
	if call, ok := value.(*ast.CallExpr); ok {
		return l.LastResult(call)
	}
	return live.Varies
}

func (l *lowerer) sameVariable(a, b ast.Expr) bool {
	names := is.A[*ast.Ident](a) && is.A[*ast.Ident](b)
	return names && typed.Object(l.Info, a) == typed.Object(l.Info, b)
}

// roundTrip reports whether converted is the integer x, converted to a type that is no smaller and back.
func (l *lowerer) roundTrip(converted, x ast.Expr) bool {
	there, ok := typed.Converted(l.Info, ast.Unparen(converted))
	if !ok {
		return false
	}
	operand, ok := typed.Converted(l.Info, ast.Unparen(there))
	if !ok {
		return false
	}
	from, through := l.Info.TypeOf(x), l.Info.TypeOf(there)
	lossless := isInteger(from) && isInteger(through) && l.Layout.Shape(through).Size >= l.Layout.Shape(from).Size
	return lossless && types.Identical(from, l.Info.TypeOf(converted)) && l.same(operand, x)
}

// remove notes code that the optimizer removes.
func (l *lowerer) remove(n ast.Node) {
	if n != nil {
		l.removed = append(l.removed, n)
		l.Discard(n.Pos(), n.End())
	}
}

// markRemoved marks the sites and calls in that code.
func (l *lowerer) markRemoved() {
	slices.SortFunc(l.removed, func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) })
	outermost := l.removed[:1]
	for _, n := range l.removed {
		if !is.Within(n, outermost[len(outermost)-1]) {
			outermost = append(outermost, n)
		}
	}
	removed := func(n ast.Node) bool { return typed.NodeAt(outermost, n.Pos()) != nil }
	for i := range l.Sites {
		if site := &l.Sites[i]; removed(site.Source.Node) {
			site.OnHeap, site.OnStack = flow.No, flow.No
		}
	}
	for i := range l.Calls {
		l.Calls[i].Unmade = l.Calls[i].Unmade || removed(l.Calls[i].Node)
	}
}
