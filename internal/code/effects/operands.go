package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// The compiler makes the calls of a statement first and reads its variables afterwards. A rewrite
// that moves an operand into a call, or out of one, thus changes the moment at which it is read.

// Disturbs reports whether evaluating later can change the value of operand, or its elements if it
// is a slice.
func (x *Index) Disturbs(later, operand ast.Expr) bool {
	if x.Pure(later) {
		return false
	}
	if is.A[*types.Slice](x.Core(operand)) && len(x.Writers(later, x.Elements(operand))) > 0 {
		return true
	}
	return x.rereads(later, operand)
}

// rereads reports whether later can change what e reads outside the calls that it makes.
func (x *Index) rereads(later, e ast.Expr) bool {
	if x.Pure(e) {
		return x.MayChange(later, e)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return !x.acts(e) && slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return x.Disturbs(later, arg) })
	case *ast.BinaryExpr:
		return x.rereads(later, e.X) || x.rereads(later, e.Y)
	case *ast.UnaryExpr:
		return !x.acts(e) && x.rereads(later, e.X)
	}
	return true
}

// followers bounds the expressions that DisturbedAfter looks at.
const followers = 64

// DisturbedAfter reports whether what its statement evaluates after the call at c can change
// operand. If so, the call must not become an expression that reads operand outside any call.
func (x *Index) DisturbedAfter(c inspector.Cursor, operand ast.Expr) bool {
	if v := x.Var(operand); x.info.Types[operand].Value != nil || v != nil && x.Private(v) && !is.A[*types.Slice](x.Core(operand)) {
		return false
	}
	for seen := 0; is.A[ast.Expr](c.Node()); c = c.Parent() {
		for next, ok := c.NextSibling(); ok; next, ok = next.NextSibling() {
			seen++
			if later, ok := next.Node().(ast.Expr); seen > followers || ok && x.Disturbs(later, operand) {
				return true
			}
		}
		if c.ParentEdgeKind() == edge.CallExpr_Args && x.acts(c.Parent().Node().(ast.Expr)) {
			break // that call reads its arguments
		}
	}
	return false
}
