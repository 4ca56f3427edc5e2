package copies

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/findings/finding"
)

// assignment reports v := x, where v := &x would do.
func (c *checker) assignment(stmt inspector.Cursor) {
	name, spelled, value := declared(stmt.Node())
	if value == nil || !c.TypesInfo.Types[value].Addressable() {
		return
	}
	r, ok := c.replicaOf(name)
	if !ok || !types.Identical(r.Type(), c.TypesInfo.TypeOf(value)) {
		return
	}
	if slices.ContainsFunc(r.reads, func(use effects.Use) bool { return c.moves(r, use) }) {
		return
	}
	scope, ok := c.scopeOf(stmt, r)
	if !ok || !c.survives(r, scope) {
		return
	}
	if c.Effects.Overtaken(r.reads, c.Effects.Storage(value), scope) != effects.Safe || c.awaitsFix(value) {
		return
	}
	cost := cost(ruleAssign, name, r.Name(), r.size)
	cost.Why = "it is assigned by value, though only read"
	if star, ok := ast.Unparen(value).(*ast.StarExpr); ok {
		// No fix: without the copy, a nil pointer would panic later or never.
		cost.Remedy = finding.Conditional("let " + r.Name() + " be the pointer " + types.ExprString(star.X) + ", if that is never nil")
	} else {
		fix := c.src.Fix(stmt, "Take a pointer")
		fix.DependsOn(value, scope)
		if spelled != nil {
			fix.Insert(spelled.Pos(), "*")
		}
		fix.Insert(value.Pos(), "&")
		c.throughPointer(fix, r)
		if cost.Fix = fix.Build(); cost.Fix != nil {
			cost.Remedy = finding.Proven("use "+r.Name()+" := &"+types.ExprString(value), finding.AsClear)
		}
	}
	c.Record(cost)
}

// awaitsFix reports whether e reads a copy that another fix removes. Each fix is safe only while
// the other copy is there, so this one waits for the next run.
func (c *checker) awaitsFix(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && c.pointers[c.Effects.Var(id)] {
			return true
		}
	}
	return false
}

// declared takes apart a statement that declares one variable with a value.
func declared(stmt ast.Node) (name, typ, value ast.Expr) {
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 {
			return stmt.Lhs[0], nil, stmt.Rhs[0]
		}
	case *ast.DeclStmt:
		if specs := stmt.Decl.(*ast.GenDecl).Specs; len(specs) == 1 {
			if spec, ok := specs[0].(*ast.ValueSpec); ok && len(spec.Names) == 1 && len(spec.Values) == 1 {
				return spec.Names[0], spec.Type, spec.Values[0]
			}
		}
	}
	return nil, nil, nil
}

// scopeOf returns the code from the declaration of r to its last use.
func (c *checker) scopeOf(stmt inspector.Cursor, r replica) (ast.Node, bool) {
	if stmt.ParentEdgeKind() == edge.IfStmt_Init {
		return stmt.Parent().Node(), true
	}
	last := r.reads[len(r.reads)-1].Ident.Node().Pos()
	if !rewrite.InList(stmt) || effects.TooLong(stmt.Node().Pos(), last) || c.Paths.HasGoto(last) {
		return nil, false
	}
	return effects.Following(stmt, last), true
}
