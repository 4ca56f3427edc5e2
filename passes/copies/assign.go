package copies

import (
	"go/ast"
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
	assign := stmt.Node().(*ast.AssignStmt)
	name, value := assign.Lhs[0], assign.Rhs[0]
	if len(assign.Lhs) > 1 || !c.Effects.CanAddress(value) {
		return
	}
	r, ok := c.replicaOf(name)
	if !ok || slices.ContainsFunc(r.reads, func(use effects.Use) bool { return c.moves(r, use) }) {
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
