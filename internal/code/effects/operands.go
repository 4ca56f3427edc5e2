package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// The compiler makes the calls of a statement first and reads its variables afterwards. A rewrite
// that moves an operand into a call, or out of one, thus changes the moment at which it is read.

// CanMove reports whether e may be evaluated on the other side of the nodes past, or on each
// side: it is inert, and they can neither change its value nor guard the memory that it reads.
func (x *Index) CanMove(e ast.Expr, past ...ast.Node) bool {
	if !x.Inert(e) {
		return false
	}
	reads := x.Reads(e)
	return !slices.ContainsFunc(past, func(n ast.Node) bool {
		// A read of shared memory may race on a path that left before it.
		mayRace := x.exposes(reads, n) && jumps(n)
		return mayRace || !x.KnownAt(e, n.Pos()) || len(x.Writers(n, reads)) > 0
	})
}

// jumps reports whether n holds a return or a branch statement.
func jumps(n ast.Node) (found bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		found = found || is.A[*ast.ReturnStmt](n) || is.A[*ast.BranchStmt](n)
		return !found && !is.A[*ast.FuncLit](n)
	})
	return found
}

// CanJoin reports whether operands have the same values, effects and panics within one expression
// as in a statement each.
func (x *Index) CanJoin(operands ...ast.Expr) bool {
	acting := 0
	for i, later := range operands {
		if x.Pure(later) {
			continue
		}
		if acting++; acting > followers {
			return false
		}
		for _, earlier := range operands[:i] {
			if x.rereads(later, earlier) || x.panicsLate(earlier) {
				return false
			}
		}
	}
	return true
}

// panicsLate reports whether e can panic outside the calls that it makes.
func (x *Index) panicsLate(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok || found || x.acts(e) || is.A[*ast.FuncLit](e) {
			return false
		}
		if tv := x.info.Types[e]; tv.Value != nil || tv.IsType() {
			return false
		}
		found = x.panics(e)
		return true
	})
	return found
}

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

// followers bounds the later operands that one question looks at.
const followers = 64

// DisturbedAfter reports whether what its statement evaluates after the call at c can change
// operand, or act before it panics. If so, the call must not become an expression that reads operand outside any call.
func (x *Index) DisturbedAfter(c inspector.Cursor, operand ast.Expr) bool {
	v := x.Var(operand)
	isPrivate := v != nil && x.Private(v) && !is.A[*types.Slice](x.Core(operand))
	if isPrivate || x.info.Types[operand].Value != nil {
		return false
	}
	return x.followedBy(c, func(later ast.Expr) bool {
		return x.Disturbs(later, operand) || !x.Pure(later) && x.panicsLate(operand)
	})
}

// followedBy reports whether an expression that satisfies test may be evaluated after c and before
// its statement, or a call around it, reads its operands.
func (x *Index) followedBy(c inspector.Cursor, test func(ast.Expr) bool) bool {
	for seen := 0; is.A[ast.Expr](c.Node()); c = c.Parent() {
		for next, ok := c.NextSibling(); ok; next, ok = next.NextSibling() {
			seen++
			if later, ok := next.Node().(ast.Expr); seen > followers || ok && test(later) {
				return true
			}
		}
		if c.ParentEdgeKind() == edge.CallExpr_Args && x.acts(c.Parent().Node().(ast.Expr)) {
			break // that call reads its arguments
		}
	}
	return false
}

// RunsFirst reports whether the expression at c may be evaluated just before its statement: the
// statement evaluates it exactly once, and nothing before it has an effect or could see one of its own.
func (x *Index) RunsFirst(c inspector.Cursor) bool {
	e := c.Node().(ast.Expr)
	for ; is.A[ast.Expr](c.Node()); c = c.Parent() {
		if logical, ok := c.Parent().Node().(*ast.BinaryExpr); ok && c.Node() == logical.Y && logical.Op.Precedence() < token.EQL.Precedence() {
			return false
		}
		for earlier, ok := c.PrevSibling(); ok; earlier, ok = earlier.PrevSibling() {
			if operand, ok := earlier.Node().(ast.Expr); !ok || !x.Pure(operand) || x.Disturbs(e, operand) {
				return false
			}
		}
	}
	switch c.Node().(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.IfStmt, *ast.ReturnStmt, *ast.SwitchStmt:
		kind := c.ParentEdgeKind()
		return kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body
	}
	return false
}
