package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// keysDiffer reports whether the loop is likely to store under a new key each time.
func (c *checker) keysDiffer(p plan, t *types.Map) bool {
	store := p.fill.Node().(*ast.AssignStmt)
	index := store.Lhs[0].(*ast.IndexExpr).Index
	if size, known := c.Model.Sizeof(t.Key()); known && size <= 1 || c.Effects.KnownAt(index, p.loop.Node().Pos()) {
		return false
	}
	// A loop that looks at its map expects to meet keys again: it counts, groups or removes duplicates.
	// One that can fail may only be rejecting them, unless it stores what it saw.
	looks := p.loop.Node()
	if p.mayFail {
		looks = store
	}
	if has(between(p.all, looks.Pos(), looks.End()), peeks, shares) {
		return false
	}
	if loop, ok := p.loop.Node().(*ast.RangeStmt); ok {
		if text, ok := c.Effects.Core(loop.X).(*types.Basic); ok && text.Info()&types.IsString != 0 {
			return false
		}
	}
	if v := c.Effects.Var(index); v != nil {
		if value, _ := c.Effects.Initializer(v); value != nil && c.Effects.Fixed(v) {
			index = value
		}
	}
	return !c.classifies(index)
}

// classifies reports whether key maps many values to few: by a remainder, a length or a prefix.
func (c *checker) classifies(key ast.Expr) bool {
	if typed.Enumeration(c.TypesInfo.TypeOf(key)) != nil {
		return true
	}
	switch key := ast.Unparen(key).(type) {
	case *ast.BinaryExpr:
		return slices.Contains([]token.Token{token.REM, token.AND, token.QUO, token.SHR}, key.Op)
	case *ast.SliceExpr:
		return key.High != nil
	case *ast.CallExpr:
		return c.Effects.Builtin(key) != "" || c.TypesInfo.Types[key.Fun].IsType() && c.classifies(key.Args[0])
	}
	return false
}

// isClaim reports whether the count may be far more than the loop will reach before it panics,
// as a length read from a file may be. Reserving for it could exhaust memory.
func (c *checker) isClaim(p plan) bool {
	return p.wild && p.looped && c.mayGiveUp(effects.Body(p.loop).Node(), p.expr)
}

// mayGiveUp reports whether n may panic when some input runs out. The output, if any, is no input.
func (c *checker) mayGiveUp(n ast.Node, output ast.Expr) bool {
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.IndexExpr:
			t := c.Effects.Core(n.X)
			if !is.A[*types.Map](t) && !is.A[*types.Signature](t) && !wraps(n.Index) && (output == nil || !c.Effects.Same(n.X, output)) {
				return true
			}
		case *ast.SliceExpr:
			return true
		case *ast.CallExpr:
			if c.callMayGiveUp(n) {
				return true
			}
		}
	}
	return false
}

// wraps reports whether index is like i%n or i&mask, which does not grow with i.
func wraps(index ast.Expr) bool {
	operation, ok := index.(*ast.BinaryExpr)
	return ok && (operation.Op == token.REM || operation.Op == token.AND)
}

func (c *checker) callMayGiveUp(call *ast.CallExpr) bool {
	if tv := c.TypesInfo.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() {
		return c.Effects.Builtin(call) == "panic"
	}
	fn := typeutil.StaticCallee(c.TypesInfo, call)
	if fn == nil {
		return true
	}
	decl, visible := c.Effects.Decl(fn)
	if !visible {
		return !effects.Calculates(fn)
	}
	if _, known := c.quitter[fn]; !known {
		c.quitter[fn] = true // if it is recursive
		c.quitter[fn] = c.mayGiveUp(effects.Body(decl).Node(), nil)
	}
	return c.quitter[fn]
}
