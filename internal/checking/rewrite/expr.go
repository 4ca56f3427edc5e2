package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// Operand returns the text of e, in parentheses if it binds less tightly than precedence: that of a
// binary operator, token.UnaryPrec, or token.HighestPrec before a selector, an index or a call.
func (s *Source) Operand(e ast.Expr, precedence int) string {
	if precedenceOf(e) < precedence {
		return "(" + s.Text(e) + ")"
	}
	return s.Text(e)
}

// precedenceOf says how tightly e binds, on the scale of token.Token.Precedence.
func precedenceOf(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return e.Op.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr:
		return token.UnaryPrec
	}
	return token.HighestPrec
}

// needsParens reports whether the expression text needs parentheses in place of the one at c.
func needsParens(c inspector.Cursor, text string) bool {
	e, err := parser.ParseExpr(text)
	if err != nil {
		return false
	}
	return precedenceOf(e) < demanded(c, e) || inHeader(c) && hasBareLiteral(e)
}

// demanded returns the precedence that e must have to stand at c.
func demanded(c inspector.Cursor, e ast.Expr) int {
	switch c.ParentEdgeKind() {
	case edge.BinaryExpr_X:
		return precedenceOf(c.Parent().Node().(ast.Expr))
	case edge.BinaryExpr_Y:
		parent := c.Parent().Node().(*ast.BinaryExpr)
		if parent.Op == token.ADD && joinsStrings(e) {
			return parent.Op.Precedence()
		}
		return parent.Op.Precedence() + 1
	case edge.UnaryExpr_X, edge.StarExpr_X:
		return token.UnaryPrec
	case edge.SelectorExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X, edge.SliceExpr_X, edge.TypeAssertExpr_X, edge.CallExpr_Fun:
		return token.HighestPrec
	}
	return token.LowestPrec
}

// joinsStrings reports whether e is visibly a concatenation, which is associative.
func joinsStrings(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind == token.STRING
	case *ast.BinaryExpr:
		return e.Op == token.ADD && (joinsStrings(e.Y) || joinsStrings(e.X))
	}
	return false
}

// inHeader reports whether c stands between a keyword and its block, outside any brackets.
// There the brace of T{} would open the block.
func inHeader(c inspector.Cursor) bool {
	for ; ; c = c.Parent() {
		switch c.ParentEdgeKind() {
		case edge.IfStmt_Init, edge.IfStmt_Cond, edge.ForStmt_Init, edge.ForStmt_Cond, edge.ForStmt_Post, edge.RangeStmt_X,
			edge.SwitchStmt_Init, edge.SwitchStmt_Tag, edge.TypeSwitchStmt_Init, edge.TypeSwitchStmt_Assign:
			return true
		case edge.Invalid, edge.BlockStmt_List, edge.ParenExpr_X, edge.CallExpr_Args, edge.IndexExpr_Index, edge.CompositeLit_Elts:
			return false
		}
	}
}

// hasBareLiteral reports whether e has a literal of a named type outside parentheses.
func hasBareLiteral(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			found = found || hasBareLiteral(n.Fun)
			return false
		case *ast.CompositeLit:
			switch n.Type.(type) {
			case *ast.ArrayType, *ast.MapType, *ast.StructType:
			default:
				found = true
			}
			return false
		case *ast.ParenExpr, *ast.FuncLit:
			return false
		}
		return true
	})
	return found
}
