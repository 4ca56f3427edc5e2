package idiom

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
)

// IsRefill reports whether the make at c replaces a slice that serves many iterations or calls, and
// has run out. Such a slice is a chunk already:
//
//	if len(free) == 0 {
//		free = make([]node, 32)
//	}
func IsRefill(p *check.Pass, c inspector.Cursor) bool {
	kind, i := c.ParentEdge()
	if kind != edge.AssignStmt_Rhs || p.Effects.Builtin(c.Node().(ast.Expr)) != "make" {
		return false
	}
	target := c.Parent().Node().(*ast.AssignStmt).Lhs[i]
	if v := p.Effects.Var(target); is.Local(v) && !p.Paths.At(target.Pos()).RepeatsSince(v.Pos()) {
		return false
	}
	return IsGuardedByLength(p, c, func(slice ast.Expr) bool { return p.Effects.Same(slice, target) })
}

// IsGuardedByLength reports whether the innermost if statement around c tests the length or the
// capacity of something that matches.
func IsGuardedByLength(p *check.Pass, c inspector.Cursor, matches func(ast.Expr) bool) bool {
	for guard := range c.Enclosing((*ast.IfStmt)(nil)) {
		for n := range ast.Preorder(guard.Node().(*ast.IfStmt).Cond) {
			call, ok := n.(*ast.CallExpr)
			if ok && (p.Effects.Builtin(call) == "len" || p.Effects.Builtin(call) == "cap") && matches(call.Args[0]) {
				return true
			}
		}
		break
	}
	return false
}
