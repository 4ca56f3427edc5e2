package prealloc

import (
	"go/ast"
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// A yield is what a statement is sure to add to a target, unless it fails.
type yield struct {
	count
	mayFail bool // by an error return or a panic
}

// yieldOf fails for a statement that may add nothing, such as a filter or a search.
func (c *checker) yieldOf(stmt inspector.Cursor, l *life) (yield, bool) {
	for is.A[*ast.LabeledStmt](stmt.Node()) {
		stmt, _ = stmt.LastChild()
	}
	own := slices.DeleteFunc(between(l.after, stmt.Node().Pos(), stmt.Node().End()), func(m mention) bool { return m.role != fills })
	switch {
	case len(own) == 0:
		return yield{}, false
	case own[0].Cursor == stmt:
		n, ok := c.added(stmt.Node().(*ast.AssignStmt))
		return yield{count: n}, ok
	case !is.A[*ast.ForStmt](stmt.Node()) && !is.A[*ast.RangeStmt](stmt.Node()), effects.TooLong(stmt.Node().Pos(), stmt.Node().End()):
		return yield{}, false
	}
	turns, ok := c.turns(stmt)
	if !ok || has(between(l.all, stmt.Node().Pos(), stmt.Node().End()), sets) || c.mentionedBy(turns, l) {
		return yield{}, false
	}
	each, ok := c.eachTurn(stmt, l, own)
	for _, jump := range c.Effects.Jumps(stmt) {
		if jump.Leaves {
			// Only a failure may cut the loop short, and only if success would need the memory too.
			ok = ok && !turns.wild && !is.A[*ast.BranchStmt](jump.At.Node()) && c.Paths.At(jump.At.Node().Pos()).Cold
			each.mayFail = true
		}
	}
	if !each.isConstant() && (turns.guard != "" || turns.wild) {
		return yield{}, false
	}
	return yield{turns.times(each.count), each.mayFail}, ok
}

// added counts what one append or map store adds.
func (c *checker) added(fill *ast.AssignStmt) (count, bool) {
	if is.A[*ast.IndexExpr](fill.Lhs[0]) {
		return count{constant: 1}, true
	}
	call := fill.Rhs[0].(*ast.CallExpr)
	if call.Ellipsis.IsValid() {
		n, ok := c.length(call.Args[1])
		return n, ok && !n.hidden
	}
	return count{constant: int64(len(call.Args) - 1)}, true
}

func (c *checker) mentionedBy(n count, l *life) bool {
	return slices.ContainsFunc(n.reads, func(e ast.Expr) bool { return len(between(l.all, e.Pos(), e.End())) > 0 })
}

// eachTurn returns the yield of one iteration of loop, whose body holds the given fills.
func (c *checker) eachTurn(loop inspector.Cursor, l *life, own []mention) (yield, bool) {
	body := effects.Body(loop)
	top := own[0].Cursor
	for top.Parent() != body {
		if top = top.Parent(); top == loop {
			return yield{}, false
		}
	}
	// An inner loop or a spread slice counts if its length is the same on every turn.
	if inner, ok := c.yieldOf(top, l); ok && own[len(own)-1].pos() < top.Node().End() && !c.Effects.Skips(loop, top) {
		return inner, inner.guard == "" && !inner.wild && !inner.hidden && !slices.ContainsFunc(inner.reads, func(e ast.Expr) bool {
			return !c.Effects.Inert(e) || !c.Effects.KnownAt(e, loop.Node().Pos()) || c.Effects.MayChange(loop.Node(), e)
		})
	}
	p := paths{checker: c, adds: map[ast.Node]int64{}, least: never}
	for _, m := range own {
		n, ok := c.added(m.Node().(*ast.AssignStmt))
		if !ok || !n.isConstant() {
			return yield{}, false
		}
		p.adds[m.Node()] = n.constant
	}
	for _, jump := range c.Effects.Jumps(loop) {
		if !jump.Leaves {
			p.continues = append(p.continues, jump.At.Node().Pos())
		}
	}
	end := p.walk(body.Node().(ast.Stmt), 0)
	least := min(end, p.least)
	return yield{count: count{constant: least}}, least > 0 && least < never
}

// never stands for the elements added on a path that does not exist.
const never = math.MaxInt32

// paths finds the fewest elements that a path through a loop's body adds.
type paths struct {
	*checker
	adds      map[ast.Node]int64
	continues []token.Pos // ascending
	least     int64       // at a continue
	atBreak   int64       // at a break of the current switch
}

// walk returns the fewest elements added after stmt, given n before it.
func (p *paths) walk(stmt ast.Stmt, n int64) int64 {
	switch stmt := stmt.(type) {
	case nil:
		return n
	case *ast.BlockStmt:
		return p.list(stmt.List, n)
	case *ast.IfStmt:
		return min(p.walk(stmt.Body, n), p.walk(stmt.Else, n))
	case *ast.SwitchStmt:
		return p.clauses(stmt.Body, n)
	case *ast.TypeSwitchStmt:
		return p.clauses(stmt.Body, n)
	case *ast.ReturnStmt:
		return never
	case *ast.ExprStmt:
		if p.Effects.Builtin(stmt.X) == "panic" {
			return never
		}
	case *ast.BranchStmt:
		if stmt.Tok == token.CONTINUE {
			p.least = min(p.least, n)
		} else {
			p.atBreak = min(p.atBreak, n)
		}
		return never
	}
	if i, _ := slices.BinarySearch(p.continues, stmt.Pos()); i < len(p.continues) && p.continues[i] < stmt.End() {
		p.least = min(p.least, n)
	}
	return n + p.adds[stmt]
}

func (p *paths) list(stmts []ast.Stmt, n int64) int64 {
	for _, stmt := range stmts {
		n = p.walk(stmt, n)
	}
	return n
}

func (p *paths) clauses(body *ast.BlockStmt, n int64) int64 {
	outer := p.atBreak
	p.atBreak = never
	least, unmatched := int64(never), n
	for _, stmt := range body.List {
		clause := stmt.(*ast.CaseClause)
		if least = min(least, p.list(clause.Body, n)); clause.List == nil {
			unmatched = never
		}
	}
	least, p.atBreak = min(least, unmatched, p.atBreak), outer
	return least
}
