package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A plan is a run of statements that fill a target by a known amount.
type plan struct {
	*life
	amount
	first, last inspector.Cursor // of the run
	fill        mention          // where the finding is
	loop        inspector.Cursor // around fill, if that is in one
}

// run returns the statements of p as a block.
func (p plan) run() *ast.BlockStmt {
	block := effects.Following(p.first, p.last.Node().Pos())
	block.Lbrace, block.List = p.first.Node().Pos(), slices.Insert(block.List, 0, p.first.Node().(ast.Stmt))
	return block
}

// filledBefore reports whether elements may be added between the start and the run.
func (p plan) filledBefore() bool {
	return has(between(p.after, token.NoPos, p.first.Node().Pos()), fills)
}

func (p plan) startsEmpty() bool { return p.length == 0 && !p.filledBefore() }

const (
	smallSlice = 64 // bytes that a slice reaches with one allocation at most
	smallMap   = 8  // entries in a map's first group
)

// reserve reports a life whose final size is known before it starts to grow.
func (c *checker) reserve(l *life) {
	p, ok := c.planFor(l)
	if !ok || c.isUnsure(p) {
		c.estimate(p)
		return
	}
	cost := check.Cost{Node: p.fill.Node(), Subject: l.String(), Price: finding.Price{Nanos: 5, Allocs: 1}}
	switch size := c.entrySize(l.expr); c.Effects.Core(l.expr).(type) {
	case *types.Slice:
		if isSmall := l.size == nil && p.isConstant() && p.constant*size <= smallSlice; size == 0 || isSmall {
			return
		}
		cost.Rule, cost.What, cost.Why = ruleSlice, "append may reallocate "+l.String(), "it starts with no room for a known number of elements"
		if l.size != nil {
			cost.Rule, cost.Why = ruleLength, "make gives it a length and no more room"
		} else if l.inherited {
			cost.Rule, cost.Why = ruleEstimate, "nothing makes room for a known number of elements"
		}
	case *types.Map:
		if isSmall := p.isConstant() && p.constant <= smallMap; isSmall {
			return
		}
		cost.Rule, cost.What, cost.Why = ruleMap, "a store may rehash "+l.String(), "it starts with no room for a known number of entries"
		cost.Price.Nanos = 25
	default:
		return
	}
	if cost.Remedy, cost.Fix = c.remedy(p); c.meantCapacity(p) {
		advice := "create it with make(" + c.src.Text(l.value.(*ast.CallExpr).Args[0]) + ", 0, " + p.count.String() + ")"
		cost.Remedy, cost.Fix = finding.Conditional(advice+", unless it is meant to start with as many zero values"), nil
	}
	cost.Remedy.Presizes = cost.Rule == ruleMap
	if cost.Fix != nil {
		c.reserved[l.root] = true
	} else if c.isScratch(l) {
		return // the stack is the better remedy
	}
	for _, m := range fillsIn(l, p.first.Node()) {
		if m.Cursor != p.fill.Cursor {
			cost.Also = append(cost.Also, m.Node())
		}
	}
	// This remedy serves one loop, so only a first capacity may be charged with the other appends too.
	if roomy := c.withRoom(cost, l.target); roomy.Room != nil {
		cost = roomy
	}
	c.Record(cost)
}

// isUnsure reports whether the count of p is no guide to the room that may be reserved.
func (c *checker) isUnsure(p plan) bool {
	if is.A[*types.Map](c.Effects.Core(p.expr)) {
		fillsNewMap := p.loop.Valid() && p.startsEmpty()
		return !fillsNewMap || p.condition == skipsMany || c.expectsRepeats(p)
	}
	return p.dependsOnCapacity()
}

func (c *checker) isScratch(l *life) bool {
	isNewLocal := l.declares && l.root.Kind() == types.LocalVar && len(l.path) == 0
	return isNewLocal && l.length == 0 && len(c.growthsOnStack(l.root)) > 0
}

// estimate reports a slice or map that a loop fills by an amount that only its author can foresee.
func (c *checker) estimate(p plan) {
	// The caller of an append-style function brings the room.
	if !p.loop.Valid() || p.inherited && len(p.path) == 0 {
		return
	}
	name := p.life.String()
	cost := check.Cost{Rule: ruleEstimate, Node: p.fill.Node(), Subject: name, Why: "nothing makes room in it", Price: finding.Price{Nanos: 5, Allocs: 1}}
	if is.A[*types.Map](c.Effects.Core(p.expr)) {
		if p.inherited || p.length > 0 || idiom.StoresExtended(c.Pass, p.fill.Node()) {
			return
		}
		cost.What, cost.Remedy = "a store may rehash "+name, finding.Conditional("give make its usual size, if that can be estimated and is over 8")
		cost.Remedy.Presizes = true
	} else {
		// Whoever has the object around a field seldom has the slice itself.
		showsCapacity := has(p.all, probes) || len(p.path) == 0 && p.dependsOnCapacity()
		if c.entrySize(p.expr) == 0 || showsCapacity || c.isScratch(p.life) {
			return
		}
		cost.What = "append may reallocate " + name
		cost.Remedy = finding.Conditional("reserve its usual length before the first append, if that can be estimated, it seldom stays empty, and no other slice shares its memory")
	}
	c.Record(c.withRoom(cost, p.target))
}

// meantCapacity reports whether make is given the very count as a length, and nothing sets those elements.
func (c *checker) meantCapacity(p plan) bool {
	return p.size != nil && c.src.Text(p.size) == p.count.String() && p.after[0].pos() >= p.first.Node().Pos()
}

// planFor finds the first loop that fills l, or else its first fill, and the fills next to it.
func (c *checker) planFor(l *life) (p plan, ok bool) {
	p.life = l
	for _, m := range fillsIn(l, l.block.Node()) {
		if !p.first.Valid() {
			p.fill, p.first = m, m.Cursor
		}
		for loop := range effects.Loops(m.Cursor) {
			if loop.Node().Pos() > l.start.Node().Pos() {
				p.fill, p.first, p.loop = m, loop, loop
			}
		}
		if p.loop.Valid() {
			break
		}
	}
	if !p.first.Valid() {
		return p, false
	}
	for is.A[*ast.LabeledStmt](p.first.Parent().Node()) {
		p.first = p.first.Parent()
	}
	if p.amount, ok = c.amountOf(p.first, l); !ok || !rewrite.InList(p.first) {
		return p, false
	}
	p.last = p.first
	if p.isSize() && is.A[*types.Slice](c.Effects.Core(l.expr)) {
		c.extend(&p)
	}
	// Without a loop, it takes a full slice, or two of unknown length, to make an append reallocate.
	isFull, addsTwo := l.size != nil, len(p.terms) > 1 && l.length == 0
	reallocates := !p.filledBefore() && (isFull || addsTwo)
	return p, p.loop.Valid() || reallocates
}

// extend adds the fills directly before and after the run, if the sum can be computed before them all.
func (c *checker) extend(p *plan) {
	joinable := func(stmt inspector.Cursor) (amount, bool) {
		a, ok := c.amountOf(stmt, p.life)
		return a, ok && a.isSize() && c.canRepeat(a.count) && !p.isMentionedBy(a.count)
	}
	for previous, ok := p.first.PrevSibling(); ok; previous, ok = previous.PrevSibling() {
		a, ok := joinable(previous)
		if !ok || !c.canMove(p.count, previous.Node()) {
			break
		}
		p.first, p.amount = previous, p.with(a.plus(p.count), a)
	}
	for next, ok := p.last.NextSibling(); ok; next, ok = next.NextSibling() {
		a, ok := joinable(next)
		if !ok || !c.canMove(a.count, p.run()) {
			break
		}
		p.last, p.amount = next, p.with(p.plus(a.count), a)
	}
}

// storedKey returns the key of the map store that p reports.
func (p plan) storedKey() ast.Expr {
	return p.fill.Node().(*ast.AssignStmt).Lhs[0].(*ast.IndexExpr).Index
}

// expectsRepeats reports whether the loop meets keys again: one that looks at its map counts, groups
// or removes duplicates. One that can fail may only be rejecting them, unless it stores what it saw.
func (c *checker) expectsRepeats(p plan) bool {
	looks := p.loop.Node()
	if p.mayFail {
		looks = p.fill.Node()
	}
	isFixed := c.Effects.KnownAt(p.storedKey(), p.loop.Node().Pos())
	return isFixed || has(between(p.all, looks.Pos(), looks.End()), peeks, shares)
}

// keysDiffer reports whether each store is sure to add an entry: its key is that of the loop.
func (c *checker) keysDiffer(p plan) bool {
	key := c.Effects.Var(p.storedKey())
	if key == nil || len(fillsIn(p.life, p.loop.Node())) > 1 || c.Paths.At(p.fill.pos()).Loop != p.loop.Node() {
		return false
	}
	if loop, ok := p.loop.Node().(*ast.RangeStmt); ok {
		return loop.Key != nil && c.Effects.Var(loop.Key) == key && c.Effects.Fixed(key)
	}
	of, _ := c.Paths.Iterations(p.loop.Node())
	return of.Index == key
}
