package effects

import (
	"go/ast"
	"go/token"
	"iter"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// Body returns the body of a for or range statement, a func literal or a function declaration.
func Body(c inspector.Cursor) inspector.Cursor {
	body, _ := c.LastChild()
	return body
}

// Func returns the innermost func literal or function declaration around c. If there is none, the cursor has no node.
func Func(c inspector.Cursor) (inspector.Cursor, bool) {
	for fn := range c.Parent().Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		return fn, true
	}
	return c.Inspector().Root(), false
}

// Returns visits the return statements of a func literal or a function declaration, without those of the literals in it.
func Returns(function inspector.Cursor) iter.Seq2[inspector.Cursor, *ast.ReturnStmt] {
	return func(yield func(inspector.Cursor, *ast.ReturnStmt) bool) {
		for c := range function.Preorder((*ast.ReturnStmt)(nil)) {
			if own, _ := Func(c); own == function && !yield(c, c.Node().(*ast.ReturnStmt)) {
				return
			}
		}
	}
}

// Loops visits the for and range statements that repeat c within its function, innermost first.
func Loops(c inspector.Cursor) iter.Seq[inspector.Cursor] {
	return func(yield func(inspector.Cursor) bool) {
		for c := range c.Enclosing() {
			switch c.ParentEdgeKind() {
			case edge.FuncLit_Body, edge.FuncDecl_Body:
				return
			case edge.ForStmt_Cond, edge.ForStmt_Post, edge.ForStmt_Body, edge.RangeStmt_Body:
				if !yield(c.Parent()) {
					return
				}
			}
		}
	}
}

// Following returns a block of the statements after stmt, in its list, that start at or before last.
func Following(stmt inspector.Cursor, last token.Pos) *ast.BlockStmt {
	block := &ast.BlockStmt{Lbrace: stmt.Node().End(), Rbrace: stmt.Node().End()}
	for c, ok := stmt.NextSibling(); ok && c.Node().Pos() <= last; c, ok = c.NextSibling() {
		block.List, block.Rbrace = append(block.List, c.Node().(ast.Stmt)), c.Node().End()-1
	}
	return block
}

// TooLong reports whether the source from pos to end is over 32 KiB. A check that scans a stretch
// of code once for each candidate in it gives up there, and so stays linear in a huge function.
func TooLong(pos, end token.Pos) bool { return end-pos > 32<<10 }
