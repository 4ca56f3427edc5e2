package hoist

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// statementOf returns the statement of a list that evaluates at each time it runs, before any body.
func statementOf(at inspector.Cursor) (inspector.Cursor, bool) {
	for ; !rewrite.InList(at); at = at.Parent() {
		switch parent := at.Parent().Node().(type) {
		case *ast.BinaryExpr:
			if at.ParentEdgeKind() == edge.BinaryExpr_Y && is.ShortCircuit(parent) {
				return at, false
			}
		case *ast.IfStmt:
			if !isFirst(at, parent.Init, parent.Cond) {
				return at, false
			}
		case *ast.SwitchStmt:
			if !isFirst(at, parent.Init, parent.Tag) {
				return at, false
			}
		case *ast.RangeStmt:
			if at.Node() != parent.X {
				return at, false
			}
		case *ast.GenDecl:
			if len(parent.Specs) > 1 {
				return at, false
			}
		case *ast.ForStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt, *ast.BlockStmt, *ast.FuncDecl, *ast.FuncLit:
			return at, false
		}
	}
	return at, true
}

func isFirst(c inspector.Cursor, init ast.Stmt, header ast.Expr) bool {
	return c.Node() == init || init == nil && c.Node() == header
}

// statementLedBy is statementOf, if no panic changes its order when at is evaluated before the statement.
func (c *checker) statementLedBy(at inspector.Cursor) (inspector.Cursor, bool) {
	stmt, ok := statementOf(at)
	if !ok || !c.Values.CanPanic(at.Node().(ast.Expr)) {
		return stmt, ok
	}
	for ; is.A[ast.Expr](at.Node()); at = at.Parent() {
		for sibling := range at.Parent().Children() {
			if other, ok := sibling.Node().(ast.Expr); ok && sibling != at && !c.isHarmless(sibling, other) {
				return stmt, false
			}
		}
	}
	return stmt, true
}

// isHarmless reports whether an operand neither acts nor panics, until the call that it may name is made.
func (c *checker) isHarmless(at inspector.Cursor, e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok && at.ParentEdgeKind() == edge.CallExpr_Fun && typed.Callee(c.TypesInfo, at.Parent().Node()) != nil {
		e = selector.X
	}
	return c.Effects.Pure(e) && !c.Values.CanPanic(e)
}
