package hoist

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

const (
	nanosPerEntry = 15 // to store one in a map
	smallMap      = 8  // up to here a map is one group, which may be on the stack
	largeTable    = 1024
)

// table reports a literal of constants that is only read.
func (c *checker) table(at inspector.Cursor) {
	literal := at.Node().(*ast.CompositeLit)
	if literal.Type == nil || len(literal.Elts) < 2 {
		return
	}
	cost := check.Cost{Rule: ruleTable, Node: literal}
	var extent string
	clarity := finding.Longer // a small table reads best where it is used
	switch t := c.Effects.Core(literal).(type) {
	case *types.Map:
		entries := len(literal.Elts)
		extent, cost.Price.Nanos = fmt.Sprintf("%d entries", entries), float64(entries*nanosPerEntry)
		if entries > smallMap {
			clarity, cost.Price.Allocs = finding.AsClear, 2
		}
	case *types.Slice, *types.Array:
		size, known := c.Model.Sizeof(t)
		if slice, ok := t.(*types.Slice); ok {
			size, known = c.Model.Sizeof(types.NewArray(slice.Elem(), int64(len(literal.Elts))))
		} else if at.ParentEdgeKind() == edge.IndexExpr_X {
			return // the compiler indexes the read-only data itself
		}
		if !known || size < c.Settings.CopySize {
			return
		}
		extent, cost.Price = fmt.Sprintf("%d B", size), check.Copying(size)
		if size >= largeTable {
			clarity = finding.AsClear
		}
	default:
		return
	}
	b, ok := c.bind(at)
	if !ok || !all(b.uses, c.readsTable) || !c.holdsConstants(literal) {
		return
	}
	name := "a table of constants"
	if b.variable != nil {
		name, cost.Subject = b.variable.Name(), b.variable.Name()
	}
	cost.What, cost.Why = fmt.Sprintf("%s (%s) is built", name, extent), "it is a literal inside the function"
	// Visiting every entry takes longer than copying a slice, and about as long as building a map.
	visited := all(b.uses, func(use inspector.Cursor) bool { return use.ParentEdgeKind() == edge.RangeStmt_X })
	// And a lookup at package level takes a few instructions more, which a loop soon adds up to the copy.
	isInLoop := func(use inspector.Cursor) bool { return c.Paths.At(use.Node().Pos()).RepeatsSince(literal.Pos()) }
	if (visited || slices.ContainsFunc(b.uses, isInLoop)) && !is.A[*types.Map](c.Effects.Core(literal)) {
		return
	}
	if visited {
		clarity = finding.Longer
	}
	cost.Remedy = c.atPackageLevel(at, []ast.Expr{literal}, b, "declare it at package level", clarity)
	cost.Fix = c.toPackageLevel(at, b, "Table")
	c.Record(cost)
}

func (c *checker) readsTable(use inspector.Cursor) bool {
	if use.ParentEdgeKind() == edge.SliceExpr_X || !is.A[*types.Array](c.Effects.Core(use.Node().(ast.Expr))) {
		return c.Effects.Borrowed(use)
	}
	// Any other use of an array copies it, wherever it is declared.
	isMeasured := use.ParentEdgeKind() == edge.CallExpr_Args && c.isConstant(use.Parent().Node().(ast.Expr))
	return isMeasured || use.ParentEdgeKind() == edge.IndexExpr_X
}

// holdsConstants reports whether the elements of a literal are constants, or structs and arrays of
// them: values that no reader can change for the next one.
func (c *checker) holdsConstants(literal *ast.CompositeLit) bool {
	fixed := func(e ast.Expr) bool {
		inner, ok := e.(*ast.CompositeLit)
		if !ok {
			return c.isConstant(e) || c.TypesInfo.Types[e].IsNil()
		}
		t := c.Effects.Core(inner)
		return (is.A[*types.Struct](t) || is.A[*types.Array](t)) && c.holdsConstants(inner)
	}
	return !slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			return !fixed(pair.Value) || !is.A[*types.Struct](c.Effects.Core(literal)) && !fixed(pair.Key)
		}
		return !fixed(e)
	})
}
