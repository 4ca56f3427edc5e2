package copies

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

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
	if c.Effects.Overtaken(r.reads, c.Effects.Elements(stmt.X), stmt.Body) != effects.Safe {
		return false
	}
	if is.A[*types.Array](c.Effects.Core(stmt.X)) && !c.keepsArray(stmt) {
		return false // the loop reads a snapshot, so even a write after the last read matters
	}
	cost := cost(ruleRange, stmt.Value, r.Name(), r.size)
	cost.Runs, cost.Why = stmt.Body.Pos(), "the loop ranges over "+types.ExprString(stmt.X)+" by value"
	if fix, advice := c.rangeByIndex(loop, r); fix != nil {
		cost.Fix, cost.Remedy = fix, finding.Proven(advice, finding.Longer)
	}
	c.Record(cost)
	return cost.Fix != nil
}

// indexable reports whether the elements of x have addresses.
func (c *checker) indexable(x ast.Expr) bool {
	switch c.Effects.Core(x).(type) {
	case *types.Slice, *types.Pointer:
		return true
	case *types.Array:
		return c.Effects.CanAddress(x)
	}
	return false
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

// rangeByIndex rewrites
//
//	for _, r := range rs {      for i := range rs {
//	                                r := &rs[i]
func (c *checker) rangeByIndex(loop inspector.Cursor, r replica) (_ *analysis.SuggestedFix, advice string) {
	stmt := loop.Node().(*ast.RangeStmt)
	if c.TypesInfo.Scopes[stmt.Body].Lookup(r.Name()) != nil {
		return nil, "" // the body declares the name itself
	}
	fix := c.src.Fix(loop, "Range over the index")
	fix.DependsOn(stmt)
	if slices.ContainsFunc(r.reads, c.indexesInLoop) {
		return nil, "" // each iteration would compute the address of the array anew
	}
	operand, index := c.indexed(stmt.X), c.src.Text(stmt.Key)
	if is.Blank(stmt.Key) {
		index = fix.Fresh("i", "j", "k")
	}
	advice = "range over the index and use &" + operand + "[" + index + "]"
	switch {
	case c.repeatable(stmt):
		fix.ReplaceRange(stmt.Key.Pos(), stmt.Value.End(), index)
	case is.A[*types.Array](c.Effects.Core(stmt.X)):
		return nil, "" // a variable would be another copy
	default:
		// The loop evaluates its operand once, and so must the rewrite.
		name, declaration := fix.NameOperand(stmt)
		operand, advice = name, "put that in a variable, range over its index and point to the element"
		fix.InsertBefore(loop, declaration)
		fix.Redeclare(index) // the operand, which may name another, is now outside its scope
		fix.ReplaceRange(stmt.Key.Pos(), stmt.X.End(), index+" := range "+operand)
	}
	first, _ := effects.Body(loop).FirstChild()
	fix.InsertBefore(first, r.Name()+" := &"+operand+"["+index+"]")
	c.throughPointer(fix, r)
	return fix.Build(), advice
}

// indexesInLoop reports whether a loop within the variable's scope reads an element of an array in it.
func (c *checker) indexesInLoop(read effects.Use) bool {
	declared := c.TypesInfo.Uses[read.Ident.Node().(*ast.Ident)].Pos()
	return is.A[*ast.IndexExpr](read.Part.Node()) && c.Paths.At(read.Part.Node().Pos()).RepeatsSince(declared)
}

// repeatable reports whether the operand of the loop, evaluated again in the body, gives the same elements.
func (c *checker) repeatable(stmt *ast.RangeStmt) bool {
	region := c.Effects.Reads(stmt.X)
	if is.A[*types.Array](c.Effects.Core(stmt.X)) {
		region = c.Effects.Path(stmt.X)
	}
	for n := range ast.Preorder(stmt.X) {
		switch n := n.(type) {
		case *ast.CallExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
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
	return c.Effects.CanRepeat(stmt.X) && len(c.Effects.Writers(stmt.Body, region)) == 0
}
