package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A plan is a run of statements that fill a target by a known amount.
type plan struct {
	*life
	yield
	first, last inspector.Cursor // of the run
	fill        mention          // where the finding is
	loop        inspector.Cursor // around fill, if looped
	looped      bool
	partFull    bool // the target may hold elements before first
}

// run returns the statements of p as a block.
func (p plan) run() *ast.BlockStmt { return statements(p.first, p.last) }

func statements(first, last inspector.Cursor) *ast.BlockStmt {
	block := effects.Following(first, last.Node().Pos())
	block.Lbrace, block.List = first.Node().Pos(), slices.Insert(block.List, 0, first.Node().(ast.Stmt))
	return block
}

const (
	smallSlice = 64 // bytes that a slice reaches with one allocation at most
	smallMap   = 8  // entries in a map's first group
)

// reserve reports a life whose final size is known before it starts to grow.
func (c *checker) reserve(l *life) {
	p, ok := c.planFor(l)
	if !ok {
		return
	}
	cost := check.Cost{Node: p.fill.Node(), Subject: l.String(), Price: finding.Price{Nanos: 5, Allocs: 1}}
	switch t := c.Effects.Core(l.expr).(type) {
	case *types.Slice:
		size, known := c.Model.Sizeof(t.Elem())
		if l.dependsOnCapacity() || known && (size == 0 || p.isConstant() && p.constant*size <= smallSlice) {
			return
		}
		cost.Rule, cost.What, cost.Why = ruleSlice, "append may reallocate "+l.String(), "it starts with no room for a known number of elements"
	case *types.Map:
		if !p.looped || p.partFull || p.isConstant() && p.constant <= smallMap || !c.keysDiffer(p, t) {
			return
		}
		cost.Rule, cost.What, cost.Why = ruleMap, "a store may rehash "+l.String(), "it starts with no room for a known number of entries"
		cost.Price.Nanos = 25
	default:
		return
	}
	advice, fix := c.remedy(p)
	cost.Remedy, cost.Fix = finding.Proven(advice, finding.Longer), fix
	if fix == nil {
		cost.Remedy = finding.Conditional("if the loop runs to its end and nothing tells an empty " + l.String() + " from nil, " + advice)
	}
	for _, m := range l.after {
		if m.role == fills && p.first.Contains(m.Cursor) && m.Cursor != p.fill.Cursor {
			cost.Also = append(cost.Also, m.Node())
		}
	}
	c.Record(cost)
}

// planFor finds the first loop that fills l, or else its first fill, and the fills next to it.
func (c *checker) planFor(l *life) (plan, bool) {
	p := plan{life: l}
	found := false
	for _, m := range l.after {
		if m.role != fills || m.Node().End() > l.block.Node().End() || p.looped {
			continue
		}
		for loop := range effects.Loops(m.Cursor) {
			if loop.Node().Pos() > l.start.Node().Pos() {
				p.fill, p.first, p.loop, p.looped = m, loop, loop, true
			}
		}
		if !found && !p.looped {
			p.fill, p.first = m, m.Cursor
		}
		found = true
	}
	if !found {
		return p, false
	}
	for is.A[*ast.LabeledStmt](p.first.Parent().Node()) {
		p.first = p.first.Parent()
	}
	var ok bool
	if p.yield, ok = c.yieldOf(p.first, l); !ok || !rewrite.InList(p.first) {
		return p, false
	}
	p.last = p.first
	if p.guard == "" && is.A[*types.Slice](c.Effects.Core(l.expr)) {
		c.extend(&p)
	}
	p.partFull = l.length > 0 || has(between(l.after, token.NoPos, p.first.Node().Pos()), fills)
	// Without a loop, it takes two slices of unknown length to make an append reallocate.
	return p, p.looped || len(p.terms) > 1 && !p.partFull
}

// extend adds the fills directly before and after the run.
func (c *checker) extend(p *plan) {
	for !p.hidden {
		previous, ok := p.first.PrevSibling()
		if !ok || !is.A[*ast.AssignStmt](previous.Node()) || !c.joins(p, previous) {
			break
		}
		p.first = previous
	}
	for {
		next, ok := p.last.NextSibling()
		if !ok || !c.joins(p, next) {
			break
		}
		p.last = next
	}
}

// joins adds the yield of a statement next to the run, if the sum can be computed before both.
func (c *checker) joins(p *plan, stmt inspector.Cursor) bool {
	y, ok := c.yieldOf(stmt, p.life)
	if !ok || y.guard != "" || y.hidden || y.wild || c.mentionedBy(y.count, p.life) {
		return false
	}
	sum, advanced, passed := p.count.plus(y.count), y.count, p.run()
	if stmt.Node().Pos() < passed.Pos() {
		sum, advanced, passed = y.count.plus(p.count), p.count, statements(stmt, stmt)
	}
	if !c.movable(advanced, passed) {
		return false
	}
	p.yield = yield{sum, p.mayFail || y.mayFail}
	return true
}

// movable reports whether n has the same value, and no other effect, before the passed statements.
func (c *checker) movable(n count, passed *ast.BlockStmt) bool {
	harmless := !slices.ContainsFunc(passed.List, func(stmt ast.Stmt) bool { return !c.onlyComputes(stmt) })
	return !slices.ContainsFunc(n.reads, func(e ast.Expr) bool {
		return !c.Effects.KnownAt(e, passed.Pos()) || !harmless && !c.Effects.Inert(e) || c.Effects.MayChange(passed, e)
	})
}

// onlyComputes reports whether nobody could tell if a panic came before stmt instead of after it.
func (c *checker) onlyComputes(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !(ok && assign.Tok == token.DEFINE) && !is.A[*ast.DeclStmt](stmt) {
		return false
	}
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			if slices.ContainsFunc(n.Values, c.matters) {
				return false
			}
		case *ast.AssignStmt:
			if slices.ContainsFunc(n.Rhs, c.matters) || slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool {
				id, _ := e.(*ast.Ident)
				return c.TypesInfo.Defs[id] == nil
			}) {
				return false
			}
		}
	}
	return true
}

func (c *checker) matters(e ast.Expr) bool { return !c.Effects.Inert(e) }
