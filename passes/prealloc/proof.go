package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// provable reports whether nothing can observe the reservation.
func (c *checker) provable(p plan) bool {
	pos, end := p.first.Node().Pos(), p.last.Node().End()
	if c.isClaim(p) || p.wild && p.looped && c.dividesByTurn(p.loop) {
		return false
	}
	if is.A[*types.Map](c.Effects.Core(p.expr)) {
		return true
	}
	if c.exposed(p.life) {
		return !p.isNil && !c.callsOut(p)
	}
	if !p.keepsNil() {
		return true
	}
	// Until its first element arrives, the slice is no longer nil.
	if has(between(p.all, pos, end), testsNil, returns, shares) {
		return false
	}
	return p.root.Kind() != types.ResultVar || !c.returnsUnnamed(p)
}

// dividesByTurn reports whether a loop divides by an integer of its own. That may panic long before
// the loop has needed all that its count would reserve.
func (c *checker) dividesByTurn(loop inspector.Cursor) bool {
	for operation := range effects.Body(loop).Preorder((*ast.BinaryExpr)(nil)) {
		e := operation.Node().(*ast.BinaryExpr)
		if (e.Op == token.QUO || e.Op == token.REM) && is.Basic(c.TypesInfo.TypeOf(e), types.IsInteger) && !c.Effects.KnownAt(e.Y, loop.Node().Pos()) {
			return true
		}
	}
	return false
}

// returnsUnnamed reports whether the function can return a named result from within the run without
// mentioning it: by a bare return, or by recovering from a panic.
func (c *checker) returnsUnnamed(p plan) bool {
	for n := range ast.Preorder(p.run()) {
		if exit, ok := n.(*ast.ReturnStmt); ok && len(exit.Results) == 0 {
			return true
		}
	}
	fn, _ := effects.Func(p.first)
	for stmt := range fn.Preorder((*ast.DeferStmt)(nil)) {
		callee := typeutil.StaticCallee(c.TypesInfo, stmt.Node().(*ast.DeferStmt).Call)
		if callee == nil || callee.Pkg().Path() != "sync" {
			return true
		}
	}
	return false
}

// exposed reports whether code that does not name the target can reach it.
func (c *checker) exposed(l *life) bool {
	return !l.declares && (len(l.path) > 0 || !c.Effects.Private(l.root) || c.Effects.Access(l.root).Has(effects.Captured))
}

// callsOut reports whether the run calls anything that could look at the target.
func (c *checker) callsOut(p plan) bool {
	for n := range ast.Preorder(p.run()) {
		if call, ok := n.(*ast.CallExpr); ok && !c.TypesInfo.Types[call.Fun].IsType() && c.Effects.Builtin(call) == "" {
			if fn := typeutil.StaticCallee(c.TypesInfo, call); fn == nil || !effects.Calculates(fn) {
				return true
			}
		}
	}
	return false
}
