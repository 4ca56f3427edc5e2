package copies

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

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
	if !large || !c.keepsArray(stmt) {
		return
	}
	pointer := "&" + c.src.Text(stmt.X)
	if star, ok := ast.Unparen(stmt.X).(*ast.StarExpr); ok {
		pointer = c.src.Text(star.X)
	}
	cost := cost(ruleArray, stmt.X, types.ExprString(stmt.X), size)
	fix := c.src.Fix(loop, "Range over a pointer to the array")
	fix.DependsOn(stmt)
	fix.ReplaceExpr(loop.ChildAt(edge.RangeStmt_X, -1), pointer)
	cost.Why, cost.Fix = "range takes a snapshot of an array", fix.Build()
	if cost.Fix != nil {
		cost.Remedy = finding.Proven("range over "+pointer, finding.AsClear)
	}
	c.Record(cost)
}

// keepsArray reports whether a loop leaves the array that it ranges over as it is.
func (c *checker) keepsArray(stmt *ast.RangeStmt) bool {
	return len(c.Effects.Writers(stmt, c.Effects.Storage(stmt.X))) == 0
}
