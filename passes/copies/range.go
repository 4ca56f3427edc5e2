package copies

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// rangeVariable reports a range variable that copies each element. The result says whether its fix
// is offered, which removes the copy of a ranged array too.
func (c *checker) rangeVariable(loop inspector.Cursor) (fixed bool) {
	stmt := loop.Node().(*ast.RangeStmt)
	r, ok := c.replicaOf(stmt.Value)
	if !ok || !c.indexable(stmt.X) {
		return false
	}
	if !c.survives(r, stmt.Body) || c.alwaysMoves(r) {
		return false // a pointer would save nothing
	}
	risk := c.Effects.Overtaken(r.reads, c.Effects.Elements(stmt.X), stmt.Body)
	if is.A[*types.Array](c.Effects.Core(stmt.X)) {
		risk = max(risk, c.snapshotRisk(stmt))
	}
	if risk != effects.Safe {
		return false
	}
	index := c.indexName(loop)
	cost := cost(ruleRange, stmt.Value, r.Name(), r.size)
	cost.Runs = stmt.Body.Pos()
	cost.Why = "the loop ranges over " + types.ExprString(stmt.X) + " by value"
	if cost.Fix = c.rangeByIndex(loop, r, index); cost.Fix != nil {
		text := fmt.Sprintf("range over the index and use &%s[%s]", c.indexed(stmt.X), index)
		if !c.repeatable(stmt) {
			text = "put that in a variable, range over its index and point to the element"
		}
		cost.Remedy = finding.Proven(text, finding.Longer)
	}
	c.Record(cost)
	return cost.Fix != nil
}

// indexable reports whether the elements of x have addresses.
func (c *checker) indexable(x ast.Expr) bool {
	t := c.Effects.Core(x)
	return is.A[*types.Slice](t) || is.A[*types.Pointer](t) || is.A[*types.Array](t) && c.TypesInfo.Types[x].Addressable()
}

// alwaysMoves reports whether every normal iteration needs the whole element.
func (c *checker) alwaysMoves(r replica) bool {
	return slices.ContainsFunc(r.reads, func(use effects.Use) bool {
		return c.moves(r, use) && c.Paths.At(use.Ident.Node().Pos()).Unconditional()
	})
}

// indexed spells x as the operand of an index.
func (c *checker) indexed(x ast.Expr) string {
	switch inner := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		if inner.Op == token.AND {
			x = inner.X
		}
	case *ast.StarExpr:
		if is.A[*types.Array](c.Effects.Core(inner)) {
			x = inner.X
		}
	}
	return c.src.Operand(x, token.HighestPrec)
}

// indexName returns the loop's index variable, or a name for one that hides nothing.
func (c *checker) indexName(loop inspector.Cursor) string {
	stmt := loop.Node().(*ast.RangeStmt)
	if !is.Blank(stmt.Key) {
		return stmt.Key.(*ast.Ident).Name
	}
	taken := map[string]bool{}
	for id := range loop.Preorder((*ast.Ident)(nil)) {
		taken[id.Node().(*ast.Ident).Name] = true
	}
	for outer := range loop.Enclosing((*ast.RangeStmt)(nil)) {
		taken[c.indexes[outer.Node()]] = true
	}
	for n := 0; ; n++ {
		name := fmt.Sprint("i", n)
		if n < 3 {
			name = "ijk"[n : n+1]
		}
		if _, visible := c.TypesInfo.Scopes[stmt].LookupParent(name, stmt.Pos()); visible == nil && !taken[name] {
			c.indexes[stmt] = name
			return name
		}
	}
}

// rangeByIndex rewrites
//
//	for _, r := range rs {      for i := range rs {
//	                                r := &rs[i]
//
// or, for a single use, puts rs[i] in its place.
func (c *checker) rangeByIndex(loop inspector.Cursor, r replica, index string) *analysis.SuggestedFix {
	stmt := loop.Node().(*ast.RangeStmt)
	fix := c.src.Fix(loop, "Range over the index")
	operand := c.indexed(stmt.X)
	switch {
	case c.repeatable(stmt):
		fix.ReplaceRange(stmt.Key.Pos(), stmt.Value.End(), index)
	case is.A[*types.Array](c.Effects.Core(stmt.X)):
		return nil // a variable would be another copy
	default:
		// The loop evaluates its operand once, and so must the rewrite.
		operand = fix.Fresh(rewrite.OperandNames(stmt)...)
		fix.InsertBefore(loop, operand+" := "+c.src.Text(stmt.X))
		fix.ReplaceRange(stmt.Key.Pos(), stmt.X.End(), index+" := range "+operand)
	}
	element := operand + "[" + index + "]"
	if use, ok := c.soleUse(loop, r); ok {
		c.pointers[r.Var] = true
		fix.Replace(use.Node(), element)
		return fix.Build()
	}
	if c.TypesInfo.Scopes[stmt.Body].Lookup(r.Name()) != nil {
		return nil
	}
	first, _ := effects.Body(loop).FirstChild()
	fix.InsertBefore(first, r.Name()+" := &"+element)
	c.throughPointer(fix, r)
	return fix.Build()
}

// repeatable reports whether the operand of the loop, evaluated again in the body, gives the same elements.
func (c *checker) repeatable(stmt *ast.RangeStmt) bool {
	region := c.Effects.Reads(stmt.X)
	if is.A[*types.Array](c.Effects.Core(stmt.X)) {
		region = c.Effects.Path(stmt.X)
	}
	for n := range ast.Preorder(stmt.X) {
		switch n := n.(type) {
		case *ast.CompositeLit, *ast.CallExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
			return false
		case *ast.IndexExpr:
			if is.A[*types.Map](c.Effects.Core(n.X)) {
				return false // a lookup costs more than the copy
			}
		case *ast.Ident:
			if n.Name == stmt.Key.(*ast.Ident).Name {
				return false
			}
		}
	}
	return c.Effects.Pure(stmt.X) && len(c.Effects.Writers(stmt.Body, region)) == 0
}

// soleUse returns the only use of r, if an index expression means the same there.
func (c *checker) soleUse(loop inspector.Cursor, r replica) (inspector.Cursor, bool) {
	stmt, uses := loop.Node().(*ast.RangeStmt), c.Effects.Uses(r.Var)
	use := uses[0].Ident
	// Over an array, the first iteration must still panic if the way to it has a nil pointer.
	if len(uses) > 1 || !is.A[*types.Slice](c.Effects.Core(stmt.X)) {
		return use, false
	}
	if key := c.Effects.Var(stmt.Key); key != nil && !c.Effects.Fixed(key) {
		return use, false
	}
	for inner := range use.Enclosing((*ast.RangeStmt)(nil), (*ast.ForStmt)(nil)) {
		if inner != loop {
			return use, false // its own fix may need r
		}
		break
	}
	pos := use.Node().Pos()
	scope := c.TypesInfo.Scopes[stmt].Innermost(pos)
	for _, e := range []ast.Expr{stmt.Key, stmt.X} {
		for n := range ast.Preorder(e) {
			if id, ok := n.(*ast.Ident); ok {
				if _, obj := scope.LookupParent(id.Name, pos); obj != nil && obj.Pos() > stmt.Key.Pos() && obj.Pos() < stmt.End() {
					return use, false
				}
			}
		}
	}
	return use, true
}
