package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// otherStatements is how many a function may have outside a loop that is its main job.
const otherStatements = 12

// incidental reports whether filling the target is not what its function spends its time on.
func (c *checker) incidental(p plan) bool {
	statements := 0
	fn, _ := effects.Func(p.loop)
	if effects.TooLong(fn.Node().Pos(), fn.Node().End()) {
		return true
	}
	fn.Inspect(nil, func(at inspector.Cursor) bool {
		if is.A[ast.Stmt](at.Node()) && !is.A[*ast.BlockStmt](at.Node()) {
			statements++
		}
		return at != p.loop
	})
	// A map that becomes part of an object is only being seeded.
	seeded := is.A[*types.Map](c.Effects.Core(p.expr)) && slices.ContainsFunc(p.after, func(m mention) bool {
		return m.ParentEdgeKind() == edge.KeyValueExpr_Value || m.ParentEdgeKind() == edge.CompositeLit_Elts
	})
	return statements > otherStatements || c.buildsElements(p) || c.listsOwnState(p) || seeded
}

// listsOwnState reports whether the loop ranges over a field of the receiver or a package's table.
// Most of those hold a handful of members.
func (c *checker) listsOwnState(p plan) bool {
	loop, ok := p.loop.Node().(*ast.RangeStmt)
	if !ok {
		return false
	}
	if v := c.Effects.Var(loop.X); v != nil {
		return is.Global(v)
	}
	field, ok := loop.X.(*ast.SelectorExpr)
	return ok && c.Effects.Var(field.X) != nil && c.Effects.Var(field.X).Kind() == types.RecvVar
}

// buildsElements reports whether a turn allocates or calls, which costs several times what growing
// does. A loop over a parameter may do so once, since callers decide how long that is.
func (c *checker) buildsElements(p plan) bool {
	allowed := 0
	if loop, ok := p.loop.Node().(*ast.RangeStmt); ok {
		if v := c.Effects.Var(loop.X); v != nil && v.Kind() == types.ParamVar {
			allowed = 1
		}
	}
	for at := range effects.Body(p.loop).Preorder((*ast.CallExpr)(nil), (*ast.CompositeLit)(nil)) {
		if !c.Paths.At(at.Node().Pos()).Cold && c.isCostly(at) {
			allowed--
		}
	}
	return allowed < 0
}

func (c *checker) isCostly(at inspector.Cursor) bool {
	call, ok := at.Node().(*ast.CallExpr)
	if !ok {
		return at.ParentEdgeKind() == edge.UnaryExpr_X // &T{}
	}
	if fn := typed.Callee(c.TypesInfo, call); fn != nil {
		return !effects.Calculates(fn) && !c.Model.Inlinable(fn)
	}
	return c.Effects.Builtin(call) == "make" || c.Effects.Builtin(call) == "new"
}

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
