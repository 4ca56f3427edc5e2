package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// Statement returns the statement that consists of the call at c and ignores its results.
func Statement(c inspector.Cursor) (inspector.Cursor, bool) {
	assign, ok := Assignment(c)
	blank := ok && !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return !is.Blank(e) })
	return c.Parent(), blank || c.ParentEdgeKind() == edge.ExprStmt_X
}

// Assignment returns the statement, with = or :=, whose whole right side is c.
func Assignment(c inspector.Cursor) (*ast.AssignStmt, bool) {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	isRightSide := ok && c.ParentEdgeKind() == edge.AssignStmt_Rhs && len(assign.Rhs) == 1
	return assign, isRightSide && is.PlainAssignment(assign)
}

// Target returns the left side that gets the value at c, or the first result of the call there.
func Target(c inspector.Cursor) ast.Expr {
	switch kind, i := c.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		if assign := c.Parent().Node().(*ast.AssignStmt); is.PlainAssignment(assign) {
			return assign.Lhs[i]
		}
	case edge.ValueSpec_Values:
		return c.Parent().Node().(*ast.ValueSpec).Names[i]
	}
	return nil
}

// StoresExtended reports whether n is like m[k] = append(m[k], v), where the slices are what grows.
func StoresExtended(p *check.Pass, n ast.Node) bool {
	assign, ok := n.(*ast.AssignStmt)
	if !ok {
		return false
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && p.Effects.Extends(call) && types.ExprString(call.Args[0]) == types.ExprString(assign.Lhs[0])
}

// Temporary returns v, if c is the right side of "v := c" and v keeps that value. No closure sees
// v, not even the body of a range over a function.
func Temporary(p *check.Pass, c inspector.Cursor) *types.Var {
	assign, ok := Assignment(c)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 1 {
		return nil
	}
	v, ok := p.TypesInfo.Defs[assign.Lhs[0].(*ast.Ident)].(*types.Var)
	if !ok || p.Effects.Access(v) != effects.Read {
		return nil
	}
	return v
}

// Receiver returns x for &x, since a method can be called on either, and else e.
func Receiver(info *types.Info, e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND && info.Types[address.X].Addressable() {
		return address.X
	}
	return e
}

// OnStack reports whether the slice or string e refers to an array on the function's stack. To hand it to code
// that keeps it would move all of that array to the heap.
func OnStack(p *check.Pass, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return OnStack(p, e.X)
	case *ast.SelectorExpr:
		return is.Array(p.TypesInfo.TypeOf(e)) && isLocalPart(p, e.X)
	case *ast.CallExpr:
		if fn := typed.Callee(p.TypesInfo, e); p.Effects.Builtin(e) == "append" || fn != nil && effects.Calculates(fn) {
			return len(e.Args) > 0 && OnStack(p, e.Args[0])
		}
	case *ast.Ident:
		v := p.Effects.Var(e)
		if v == nil || is.Global(v) {
			return false
		}
		if is.Array(v.Type()) {
			return isLocalPart(p, e)
		}
		value, _ := p.Effects.Initializer(v)
		return value != nil && OnStack(p, value)
	}
	return p.Model.Escapes(e) == model.No
}

// isLocalPart reports whether e is a variable on the stack, or a field of one.
func isLocalPart(p *check.Pass, e ast.Expr) bool {
	if field, ok := e.(*ast.SelectorExpr); ok {
		return isLocalPart(p, field.X)
	}
	v := p.Effects.Var(e)
	return is.Local(v) && !is.A[*types.Pointer](p.Effects.Core(e)) && p.Model.VarEscapes(v) == model.No
}

// SoleDeclaration returns the statement of a block that declares v and nothing else.
func SoleDeclaration(p *check.Pass, v *types.Var) (stmt inspector.Cursor, ok bool) {
	def, ok := p.Effects.Def(v)
	if !ok {
		return stmt, false
	}
	switch parent := def.Parent().Node().(type) {
	case *ast.AssignStmt:
		return def.Parent(), len(parent.Lhs) == 1 && rewrite.InList(def.Parent())
	case *ast.ValueSpec:
		decl := def.Parent().Parent()
		return decl.Parent(), len(parent.Names) == 1 && !decl.Node().(*ast.GenDecl).Lparen.IsValid() && rewrite.InList(decl.Parent())
	}
	return stmt, false
}
