package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/check"
	"github.com/perflint/perflint/internal/effects"
	"github.com/perflint/perflint/internal/finding"
	"github.com/perflint/perflint/internal/rewrite"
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
	cost := check.Cost{Node: p.fill.Node(), Worth: finding.Cost, Subject: l.String(), Price: finding.Price{Nanos: 5, Allocs: 1}}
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
	cost.Remedy, cost.Fix = c.remedy(p)
	cost.Related = append(cost.Related, c.related(l))
	for _, m := range l.after {
		if m.role == fills && p.first.Contains(m.Cursor) && m.Cursor != p.fill.Cursor {
			cost.Also = append(cost.Also, m.Node())
		}
	}
	if p.looped && (cost.Fix == nil || c.doesOtherWork(p.loop)) {
		cost.Runs = p.loop.Node().Pos() // it takes more than the loop itself to make this worth while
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
	for is[*ast.LabeledStmt](p.first.Parent().Node()) {
		p.first = p.first.Parent()
	}
	var ok bool
	if p.yield, ok = c.yieldOf(p.first, l); !ok || !rewrite.InList(p.first) {
		return p, false
	}
	p.last = p.first
	if p.guard == "" && is[*types.Slice](c.Effects.Core(l.expr)) {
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
		if !ok || !is[*ast.AssignStmt](previous.Node()) || !c.joins(p, previous, previous, p.first, true) {
			break
		}
		p.first = previous
	}
	for {
		next, ok := p.last.NextSibling()
		if !ok || !c.joins(p, next, p.first, next, false) {
			break
		}
		p.last = next
	}
}

// joins adds the yield of stmt to p if the sum can be computed before the statement at from.
func (c *checker) joins(p *plan, stmt, from, to inspector.Cursor, before bool) bool {
	y, ok := c.yieldOf(stmt, p.life)
	if !ok || y.guard != "" || y.hidden || y.wild || c.mentionedBy(y.count, p.life) {
		return false
	}
	sum, advanced := p.count.plus(y.count), y.count
	if before {
		sum, advanced = y.count.plus(p.count), p.count
	}
	passed := effects.Following(from, to.Node().Pos()-1)
	passed.Lbrace, passed.List = from.Node().Pos(), slices.Insert(passed.List, 0, from.Node().(ast.Stmt))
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
	if !(ok && assign.Tok == token.DEFINE) && !is[*ast.DeclStmt](stmt) {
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

// keysDiffer reports whether the loop is likely to store under a new key each time.
func (c *checker) keysDiffer(p plan, t *types.Map) bool {
	store := p.fill.Node().(*ast.AssignStmt)
	index := store.Lhs[0].(*ast.IndexExpr).Index
	if size, known := c.Model.Sizeof(t.Key()); known && size <= 1 || c.Effects.KnownAt(index, p.loop.Node().Pos()) {
		return false
	}
	// A loop that looks at its map expects to meet keys again: it counts, groups or removes duplicates.
	if has(between(p.all, p.loop.Node().Pos(), p.loop.Node().End()), peeks, shares) && !p.mayFail {
		return false
	}
	if loop, ok := p.loop.Node().(*ast.RangeStmt); ok {
		if text, ok := c.Effects.Core(loop.X).(*types.Basic); ok && text.Info()&types.IsString != 0 {
			return false
		}
	}
	if v := c.Effects.Var(index); v != nil {
		if value, _ := c.Effects.Initializer(v); value != nil && c.Effects.Fixed(v) {
			index = value
		}
	}
	return !c.classifies(index)
}

// classifies reports whether key maps many values to few: by a remainder, a length or a prefix.
func (c *checker) classifies(key ast.Expr) bool {
	if named, ok := types.Unalias(c.TypesInfo.TypeOf(key)).(*types.Named); ok && isEnumeration(named) {
		return true
	}
	switch key := ast.Unparen(key).(type) {
	case *ast.BinaryExpr:
		return slices.Contains([]token.Token{token.REM, token.AND, token.QUO, token.SHR}, key.Op)
	case *ast.SliceExpr:
		return key.High != nil
	case *ast.CallExpr:
		return c.Effects.Builtin(key) != "" || c.TypesInfo.Types[key.Fun].IsType() && c.classifies(key.Args[0])
	}
	return false
}

func isEnumeration(t *types.Named) bool {
	pkg := t.Obj().Pkg()
	if pkg == nil || !isInteger(t) {
		return false
	}
	constants := 0
	for _, name := range pkg.Scope().Names() {
		if obj, ok := pkg.Scope().Lookup(name).(*types.Const); ok && obj.Type() == t {
			constants++
		}
	}
	return constants > 1
}

// doesOtherWork reports whether the loop calls code that dwarfs the cost of growing.
func (c *checker) doesOtherWork(loop inspector.Cursor) bool {
	for call := range effects.Body(loop).Preorder((*ast.CallExpr)(nil)) {
		fn, ok := typeutil.Callee(c.TypesInfo, call.Node().(*ast.CallExpr)).(*types.Func)
		if ok && !c.Paths.At(call.Node().Pos()).Cold && c.isHeavy(fn) {
			return true
		}
	}
	return false
}

func (c *checker) isHeavy(fn *types.Func) bool {
	return false
}
