package effects

import (
	"go/ast"
	"go/token"
	"iter"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// A Jump is a return, break, continue or goto statement, or a call of panic, that takes control
// out of a loop's current iteration.
type Jump struct {
	At     inspector.Cursor
	Leaves bool // it may end the loop, not only the iteration
}

// Jumps returns the jumps in the body of a for or range statement. Every goto counts as leaving.
func (x *Index) Jumps(loop inspector.Cursor) []Jump {
	var jumps []Jump
	kinds := []ast.Node{(*ast.FuncLit)(nil), (*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil), (*ast.ExprStmt)(nil)}
	Body(loop).Inspect(kinds, func(c inspector.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.ReturnStmt:
			jumps = append(jumps, Jump{c, true})
		case *ast.ExprStmt:
			if x.Builtin(n.X) == "panic" {
				jumps = append(jumps, Jump{c, true})
			}
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				jumps = append(jumps, Jump{c, true})
			} else if to := destination(c); is.Within(loop.Node(), to) && n.Tok != token.FALLTHROUGH {
				jumps = append(jumps, Jump{c, n.Tok == token.BREAK || to != loop.Node()})
			}
		}
		return false
	})
	return jumps
}

// ExitsEarly reports whether a statement in the loop's body can end the loop.
func (x *Index) ExitsEarly(loop inspector.Cursor) bool {
	for _, jump := range x.Jumps(loop) {
		if jump.Leaves {
			return true
		}
	}
	return false
}

// Skips reports whether an iteration of loop can end without having run stmt, a statement in its body.
func (x *Index) Skips(loop, stmt inspector.Cursor) bool {
	body := Body(loop)
	for c := stmt.Parent(); c != body; c = c.Parent() {
		if !is.A[*ast.BlockStmt](c.Node()) {
			return true
		}
	}
	jumps := x.Jumps(loop)
	return len(jumps) > 0 && jumps[0].At.Node().Pos() < stmt.Node().Pos()
}

// destination returns the statement that a break or continue refers to.
func destination(branch inspector.Cursor) ast.Node {
	stmt := branch.Node().(*ast.BranchStmt)
	for c := range branch.Enclosing() {
		switch n := c.Node().(type) {
		case *ast.LabeledStmt:
			if stmt.Label != nil && stmt.Label.Name == n.Label.Name {
				return n.Stmt
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if stmt.Label == nil {
				return n
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if stmt.Label == nil && stmt.Tok != token.CONTINUE {
				return n
			}
		}
	}
	return stmt
}

// Body returns the body of a for or range statement, a func literal or a function declaration.
func Body(c inspector.Cursor) inspector.Cursor {
	body, _ := c.LastChild()
	return body
}

// Func returns the innermost func literal or function declaration around c.
func Func(c inspector.Cursor) (inspector.Cursor, bool) {
	for fn := range c.Parent().Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		return fn, true
	}
	return inspector.Cursor{}, false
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

// HasGoto reports whether the top-level function around c holds a goto statement. Without one,
// code runs in the order of its positions unless a loop or a func literal repeats it.
func (x *Index) HasGoto(c inspector.Cursor) bool {
	for decl := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.GenDecl)(nil)) {
		if x.gotos()[decl.Node()] {
			return true
		}
	}
	return false
}

func (x *Index) indexGotos() map[ast.Node]bool {
	gotos := map[ast.Node]bool{}
	for c := range x.root.Preorder((*ast.BranchStmt)(nil)) {
		if c.Node().(*ast.BranchStmt).Tok == token.GOTO {
			for decl := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.GenDecl)(nil)) {
				gotos[decl.Node()] = true
			}
		}
	}
	return gotos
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
