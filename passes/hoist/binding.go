package hoist

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
)

// A binding says where the value of an expression goes.
type binding struct {
	uses     []inspector.Cursor // the expression itself, or else the mentions of variable
	variable *types.Var
	decl     inspector.Cursor // the statement that declares variable
	captured bool             // by a func literal
	title    string           // a name for the value, if it has no variable
}

// bind fails if e initializes a variable that is assigned again or whose address matters.
func (c *checker) bind(e inspector.Cursor) (binding, bool) {
	var b binding
	var name ast.Expr
	switch kind, i := e.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		name, b.decl = e.Parent().Node().(*ast.AssignStmt).Lhs[i], e.Parent()
	case edge.ValueSpec_Values:
		name, b.decl = e.Parent().Node().(*ast.ValueSpec).Names[i], e.Parent().Parent().Parent()
	default:
		return binding{uses: []inspector.Cursor{e}}, true
	}
	id, _ := name.(*ast.Ident)
	b.variable, _ = c.TypesInfo.Defs[id].(*types.Var)
	if b.variable == nil {
		return b, false
	}
	uses := c.Effects.Uses(b.variable)
	for _, use := range uses {
		b.uses = append(b.uses, use.Ident)
	}
	b.captured = c.Effects.Access(b.variable).Has(effects.Detached)
	return b, len(uses) > 0 && all(uses, c.Effects.OnlyReads)
}

// alone reports whether b has a declaration that declares nothing else and names no type.
func (b binding) alone() bool {
	if b.variable == nil {
		return false
	}
	switch decl := b.decl.Node().(type) {
	case *ast.AssignStmt:
		return len(decl.Lhs) == 1
	case *ast.DeclStmt:
		specs := decl.Decl.(*ast.GenDecl).Specs
		first := specs[0].(*ast.ValueSpec)
		return len(specs) == 1 && len(first.Names) == 1 && first.Type == nil
	}
	return false
}

// methodCalled returns the name of the method that is called on the value at c, or "".
func methodCalled(c inspector.Cursor) string {
	if c.ParentEdgeKind() != edge.SelectorExpr_X || c.Parent().ParentEdgeKind() != edge.CallExpr_Fun {
		return ""
	}
	return c.Parent().Node().(*ast.SelectorExpr).Sel.Name
}
