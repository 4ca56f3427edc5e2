package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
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
	return assign, ok && c.ParentEdgeKind() == edge.AssignStmt_Rhs && len(assign.Rhs) == 1 &&
		(assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE)
}

// Temporary returns v, if c is the right side of "v := c" and v keeps that value.
func Temporary(p *check.Pass, c inspector.Cursor) *types.Var {
	assign, ok := Assignment(c)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 1 {
		return nil
	}
	v, ok := p.TypesInfo.Defs[assign.Lhs[0].(*ast.Ident)].(*types.Var)
	if !ok || !p.Effects.Fixed(v) || p.Effects.Access(v).Has(effects.Captured) || len(p.Effects.Uses(v)) == 0 {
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

// HasLent reports whether the function around c has taken a slice from the bytes.Buffer buf by the
// end of c. A write may slide the buffer's content over such a slice before it reads it.
func HasLent(p *check.Pass, c inspector.Cursor, buf ast.Expr) bool {
	fn, ok := effects.Func(c)
	t := p.TypesInfo.TypeOf(buf)
	if !ok || !is.Named(t, "bytes", "Buffer") {
		return false
	}
	return slices.ContainsFunc([]string{"Bytes", "Next", "Peek"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return method != nil && slices.ContainsFunc(p.Effects.UsesBetween(method, fn.Node().Pos(), c.Node().End()), func(use effects.Use) bool {
			return types.ExprString(use.Ident.Parent().Node().(*ast.SelectorExpr).X) == types.ExprString(buf)
		})
	})
}

// Slight returns the worth of a small gain that makes the code longer. A loop in plain sight
// justifies it, but not one in some caller.
func Slight(p *check.Pass, pos token.Pos) finding.Worth {
	if p.Paths.At(pos).Loop == nil {
		return finding.Modest
	}
	return finding.Cost
}

// Names reports whether n holds an identifier with the given name, whatever it means.
func Names(n ast.Node, name string) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}
