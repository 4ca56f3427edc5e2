package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// The runtime has boxes ready for 0..255. This file finds the integers that are in that range.

const largestSmall = 255

// integer returns what is known of the size of e, an operation or a conversion that gives an integer.
func (l *lowerer) integer(e ast.Expr) flow.Operand {
	return flow.Operand{Value: flow.Value{Kind: l.smallness(e)}}
}

// smallness returns Small, SmallOrNegative or Opaque.
func (l *lowerer) smallness(e ast.Expr) flow.ValueKind {
	t := typed.Core(l.Info.TypeOf(e))
	switch {
	case !isInteger(t):
		return flow.Opaque
	case is.Kind(t, types.Uint8) || l.between(e, 0, largestSmall):
		return flow.Small
	}
	if x, ok := typed.Converted(l.Info, ast.Unparen(e)); ok {
		if is.Kind(t, types.Int8) {
			return flow.SmallOrNegative
		}
		return l.smallness(x)
	}
	b, ok := ast.Unparen(e).(*ast.BinaryExpr)
	switch {
	case !ok:
	case b.Op == token.AND && (l.smallness(b.X) == flow.Small || l.smallness(b.Y) == flow.Small):
		return flow.Small
	case b.Op == token.REM && l.between(b.Y, 1, largestSmall+1):
		if l.notNegative(b.X) {
			return flow.Small
		}
		return flow.SmallOrNegative
	case b.Op == token.SHR:
		bits := 8 * l.Layout.Shape(t).Size
		if is.Basic(t, types.IsUnsigned) && l.between(b.Y, bits-8, bits) {
			return flow.Small
		}
		return l.smallness(b.X)
	}
	return flow.Opaque
}

// between reports whether e is a constant in a range.
func (l *lowerer) between(e ast.Expr, least, most int64) bool {
	n, ok := typed.Integer(l.Info, e)
	return ok && least <= n && n <= most
}

func (l *lowerer) notNegative(e ast.Expr) bool {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && l.Info.Types[call.Fun].IsBuiltin() {
		name := typed.Object(l.Info, call.Fun).Name()
		return name == "len" || name == "cap"
	}
	return is.Basic(typed.Core(l.Info.TypeOf(e)), types.IsUnsigned)
}

// smallIndex returns the index of a for clause, if the body of the loop sees it only in 0..255.
func (l *lowerer) smallIndex(loop *ast.ForStmt) *variable {
	if test, ok := loop.Cond.(*ast.BinaryExpr); !ok || !l.between(test.Y, 0, largestSmall+1) {
		return nil
	}
	count, ok := l.Paths.Iterations(loop)
	if !ok || !count.Constant {
		return nil
	}
	starts := count.From == nil || l.between(count.From, 0, largestSmall)
	if starts && l.between(count.To, 0, largestSmall) {
		return l.vars[count.Index]
	}
	return nil
}

// hasSmallKeys reports whether a range over e yields keys in 0..255.
func (l *lowerer) hasSmallKeys(e ast.Expr) bool {
	array, ok := l.Info.TypeOf(e).Underlying().(*types.Array)
	return ok && array.Len() <= largestSmall+1 || l.between(e, 0, largestSmall+1)
}
