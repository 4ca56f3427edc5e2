package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
)

// repeatsOperand reports whether a fix makes two operands of && or || the same, which go vet reports.
func repeatsOperand(after, before ast.Node) bool {
	count := repeatedOperands(after)
	return count > 0 && count > repeatedOperands(before)
}

func repeatedOperands(n ast.Node) (count int) {
	var visit func(ast.Node) bool
	var collect func(e ast.Expr, op token.Token, seen map[string]bool)
	collect = func(e ast.Expr, op token.Token, seen map[string]bool) {
		e = ast.Unparen(e)
		if chain, ok := e.(*ast.BinaryExpr); ok && chain.Op == op {
			collect(chain.X, op, seen)
			collect(chain.Y, op, seen)
			return
		}
		text := types.ExprString(e)
		if seen[text] {
			count++
		}
		seen[text] = true
		ast.Inspect(e, visit)
	}
	visit = func(n ast.Node) bool {
		chain, ok := n.(*ast.BinaryExpr)
		if ok && is.ShortCircuit(chain) {
			collect(chain, chain.Op, map[string]bool{})
			return false
		}
		return true
	}
	ast.Inspect(n, visit)
	return count
}
