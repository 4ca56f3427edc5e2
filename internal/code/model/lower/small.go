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

// countsSmall reports whether the index of a loop stays in 0..255, unless its body assigns it.
func (l *lowerer) countsSmall(loop ast.Stmt) bool {
	count, ok := l.Paths.Iterations(loop)
	switch {
	case !ok || !count.Constant:
		return false
	case count.Over != nil:
		return !is.A[*types.Map](typed.Core(l.Info.TypeOf(count.Over))) && count.N <= largestSmall+1
	}
	return (count.From == nil || l.between(count.From, 0, largestSmall)) && l.between(count.To, 0, largestSmall)
}
