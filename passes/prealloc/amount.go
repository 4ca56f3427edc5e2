package prealloc

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/paths"
)

// An amount is what a statement adds to a target.
type amount struct {
	count
	mayFail   bool   // an error return or an exit can cut it short
	mayPanic  bool   // so can a panic, and the count dwarfs its input
	goesOn    bool   // the function may go on after a failure
	condition string // under which the count is well off
}

func (a amount) with(n count, other amount) amount {
	return amount{n, a.mayFail || other.mayFail, a.mayPanic || other.mayPanic, a.goesOn || other.goesOn, cmp.Or(a.condition, other.condition)}
}

// maxFills bounds the work on one loop.
const maxFills = 16

// amountOf fails for a statement that adds an unknown number, such as a search.
func (c *checker) amountOf(stmt inspector.Cursor, l *life) (amount, bool) {
	for is.A[*ast.LabeledStmt](stmt.Node()) {
		stmt, _ = stmt.LastChild()
	}
	own := fillsIn(l, stmt.Node())
	switch {
	case len(own) == 0 || len(own) > maxFills || effects.TooLong(stmt.Node().Pos(), stmt.Node().End()):
		return amount{}, false
	case own[0].Cursor == stmt:
		n, ok := c.added(stmt.Node().(*ast.AssignStmt))
		return amount{count: n}, ok
	}
	iterations, ok := c.iterations(stmt, l)
	if !ok {
		return amount{}, false
	}
	each, ok := c.eachIteration(stmt, l, own)
	// A plain number of iterations may be far larger than what a filter lets through.
	isBounded := iterations.isSize() || each.isConstant() && each.condition != skipsMany
	all := iterations.with(iterations.times(each.count), each)
	all.mayPanic = all.dwarfsInput(c.entrySize(l.expr)) && c.canPanic(effects.Body(stmt).Node())
	return all, ok && isBounded
}

func fillsIn(l *life, n ast.Node) []mention {
	return slices.DeleteFunc(between(l.after, n.Pos(), n.End()), func(m mention) bool { return m.role != fills })
}

// added counts what one append or map store adds.
func (c *checker) added(fill *ast.AssignStmt) (count, bool) {
	if is.A[*ast.IndexExpr](fill.Lhs[0]) {
		return count{constant: 1}, true
	}
	return c.appendedBy(appended(fill))
}

// appendedBy counts what a call of append adds.
func (c *checker) appendedBy(call *ast.CallExpr) (count, bool) {
	if !call.Ellipsis.IsValid() {
		return count{constant: int64(len(call.Args) - 1)}, true
	}
	elements, counted := c.Paths.Elements(call.Args[1])
	if !counted {
		return count{}, false
	}
	n, ok := c.spell(elements)
	return n, ok && c.canRepeat(n)
}

func (c *checker) canRepeat(n count) bool {
	return !slices.ContainsFunc(n.reads, func(e ast.Expr) bool { return !c.Effects.CanRepeat(e) })
}

// iterations returns how often a loop runs. It fails if anything but a failure can end it early.
func (c *checker) iterations(loop inspector.Cursor, l *life) (a amount, ok bool) {
	of, counted := c.Paths.Iterations(loop.Node())
	if !counted || has(between(l.all, loop.Node().Pos(), loop.Node().End()), sets) {
		return a, false
	}
	if a.count, ok = c.spell(of); !ok || l.isMentionedBy(a.count) || c.changesBound(loop, of) {
		return a, false
	}
	for _, jump := range c.Paths.Jumps(loop.Node()) {
		if jump.Leaves && !c.Paths.At(jump.Stmt.Pos()).Cold {
			return a, false
		}
		a.mayFail = a.mayFail || jump.Leaves
		a.goesOn = a.goesOn || jump.Leaves && is.A[*ast.BranchStmt](jump.Stmt)
	}
	if of.Over != nil && is.Basic(c.Effects.Core(of.Over), types.IsString) {
		a.condition = types.ExprString(of.Over) + " has much that is not ASCII"
	}
	mayChange := of.Bound != nil && c.Effects.MayChange(effects.Body(loop).Node(), of.Bound)
	if mayChange || of.Over == nil && !c.canRepeat(a.count) {
		a.condition = types.ExprString(cmp.Or(of.Bound, of.To)) + " changes"
	}
	return a, true
}

// changesBound reports whether a loop visibly changes how often it runs.
func (c *checker) changesBound(loop inspector.Cursor, of paths.Count) bool {
	body := effects.Body(loop).Node()
	isSeen := func(w effects.Writer) bool { return w.Risk == effects.Seen }
	if of.Over != nil && is.A[*types.Map](c.Effects.Core(of.Over)) {
		mayDelete := func(w effects.Writer) bool { return isSeen(w) && is.A[*ast.CallExpr](w.Node) }
		return slices.ContainsFunc(c.Effects.Writers(body, c.Effects.Elements(of.Over)), mayDelete)
	}
	return of.Bound != nil && slices.ContainsFunc(c.Effects.Writers(body, c.Effects.Reads(of.Bound)), isSeen)
}

// canPanic reports whether n may panic, other than within the callees of the harmless calls.
func (c *checker) canPanic(n ast.Node, harmless ...ast.Node) (panics bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		e, isExpr := n.(ast.Expr)
		if slices.Contains(harmless, n) {
			panics = panics || slices.ContainsFunc(n.(*ast.CallExpr).Args, c.Effects.CanPanic)
		} else if isExpr {
			panics = panics || c.Effects.CanPanic(e)
		}
		return !isExpr
	})
	return panics
}

// entrySize returns the bytes of an element of e, with its key. It is 1 for a string, and a word or
// two for a type parameter.
func (c *checker) entrySize(e ast.Expr) int64 {
	sizeof := func(t types.Type) int64 {
		if size, known := c.Model.Sizeof(t); known {
			return size
		}
		return 16
	}
	switch t := c.Effects.Core(e).(type) {
	case *types.Map:
		return sizeof(t.Key()) + sizeof(t.Elem())
	case interface{ Elem() types.Type }:
		return sizeof(t.Elem())
	}
	return 1
}

// eachIteration returns what one iteration of loop adds, whose body holds the given fills.
func (c *checker) eachIteration(loop inspector.Cursor, l *life, own []mention) (amount, bool) {
	body, top := effects.Body(loop), own[0].Cursor
	if !body.Contains(top) {
		return amount{}, false
	}
	for top.Parent() != body {
		top = top.Parent()
	}
	// An inner loop or a spread slice counts if its length is the same in every iteration.
	holdsAll := own[len(own)-1].pos() < top.Node().End()
	if inner, ok := c.amountOf(top, l); ok && holdsAll && !c.Paths.Skips(loop.Node(), top.Node().Pos()) {
		return inner, inner.isSize() && inner.condition != skipsMany && c.canMove(inner.count, loop.Node())
	}
	adds := map[ast.Stmt]int64{}
	for _, m := range own {
		n, ok := c.added(m.Node().(*ast.AssignStmt))
		if !ok || !n.isConstant() {
			return amount{}, false
		}
		adds[m.Node().(ast.Stmt)] = n.constant
	}
	each := amount{count: count{constant: c.Paths.Least(loop.Node(), adds)}}
	if each.constant == 0 {
		isRepeated := func(m mention) bool { return c.Paths.At(m.pos()).Loop != loop.Node() }
		return amount{count: count{constant: 1}, condition: skipsMany}, !slices.ContainsFunc(own, isRepeated)
	}
	for fill, n := range adds {
		// A fill that no path with the fewest elements takes adds more than the count.
		adds[fill] = 0
		if c.Paths.Least(loop.Node(), adds) == each.constant {
			each.condition = outgrowsCount
		}
		adds[fill] = n
	}
	return each, true
}

// Reserving for a filter that lets little through is several times slower.
const skipsMany = "the loop often adds nothing"

// A slice that outgrows an exact reservation can take more steps than one that starts empty.
const outgrowsCount = "it often gets more than that"

// canMove reports whether n may be evaluated before the code past.
func (c *checker) canMove(n count, past ...ast.Node) bool {
	for _, stmt := range past {
		for _, e := range n.reads {
			// The length of a map is not in the variable, but in what that refers to.
			resized := is.A[*types.Map](c.Effects.Core(e)) && len(c.Effects.Writers(stmt, c.Effects.Elements(e))) > 0
			if resized || !c.Effects.CanMove(e, stmt) {
				return false
			}
		}
	}
	return c.canRepeat(n)
}

func (l *life) isMentionedBy(n count) bool {
	return slices.ContainsFunc(n.reads, func(e ast.Expr) bool { return len(between(l.all, e.Pos(), e.End())) > 0 })
}
