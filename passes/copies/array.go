package copies

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// rangeArray reports a loop that copies an array in order to range over its values.
func (c *checker) rangeArray(loop inspector.Cursor) {
	stmt := loop.Node().(*ast.RangeStmt)
	if is.Blank(stmt.Value) || !is.A[*types.Array](c.Effects.Core(stmt.X)) || !c.indexable(stmt.X) {
		return
	}
	size, large := c.large(c.TypesInfo.TypeOf(stmt.X))
	if !large {
		return
	}
	if c.snapshotRisk(stmt) != effects.Safe {
		return
	}
	pointer := "&" + c.src.Text(stmt.X)
	if star, ok := ast.Unparen(stmt.X).(*ast.StarExpr); ok {
		pointer = c.src.Text(star.X)
	}
	cost := cost(ruleArray, stmt.X, types.ExprString(stmt.X), size)
	fix := c.src.Fix(loop, "Range over a pointer to the array")
	fix.ReplaceExpr(loop.ChildAt(edge.RangeStmt_X, -1), pointer)
	cost.Why, cost.Fix = "range takes a snapshot of an array", fix.Build()
	if cost.Fix != nil {
		cost.Remedy = finding.Proven("range over "+pointer, finding.AsClear)
	}
	c.Record(cost)
}

// snapshotRisk grades the risk that the loop changes an element of its array before reaching it.
func (c *checker) snapshotRisk(stmt *ast.RangeStmt) effects.Risk {
	array := c.Effects.Storage(stmt.X)
	key := c.Effects.Var(stmt.Key)
	steady := stmt.Tok == token.DEFINE && key != nil && c.Effects.Fixed(key) && c.repeatable(stmt)
	risk := effects.Safe
	if stmt.Tok == token.ASSIGN {
		header := &ast.AssignStmt{Lhs: []ast.Expr{stmt.Key, stmt.Value}, Rhs: []ast.Expr{stmt.X}}
		if len(c.Effects.Writers(header, array)) > 0 {
			return effects.Seen
		}
	}
	for _, w := range c.Effects.Writers(stmt.Body, array) {
		if !steady || !c.writesCurrent(w.Node, stmt, key) {
			risk = max(risk, w.Risk)
		}
	}
	return risk
}

// writesCurrent reports whether n assigns only to the element that the loop has just read.
func (c *checker) writesCurrent(n ast.Node, stmt *ast.RangeStmt, key *types.Var) bool {
	var target ast.Expr
	switch n := n.(type) {
	case *ast.IncDecStmt:
		target = n.X
	case *ast.AssignStmt:
		if len(n.Lhs) == 1 {
			target = n.Lhs[0]
		}
	}
	for is.A[*ast.SelectorExpr](target) && is.A[*types.Struct](c.Effects.Core(target.(*ast.SelectorExpr).X)) {
		target = target.(*ast.SelectorExpr).X
	}
	index, ok := target.(*ast.IndexExpr)
	return ok && c.Effects.Var(index.Index) == key && c.Effects.Same(index.X, stmt.X)
}
