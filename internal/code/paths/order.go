package paths

import (
	"go/ast"
	"go/token"
	"math"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
)

// The order of two positions in one statement is that of the text.

// Dominates reports whether every path to b passes a first, in the same function or func literal.
func (p *Paths) Dominates(a, b token.Pos) bool {
	from, to := p.regionAt(a), p.regionAt(b)
	switch {
	case !sameGraph(from.block, to.block):
		return false
	case from.optional:
		return from.start == to.start && a <= b
	case from.block == to.block:
		return a <= b
	}
	return from.block.graph.all().dominates(from.block, to.block)
}

// Reaches reports whether b may run after a, as it may if they are in different functions or literals.
func (p *Paths) Reaches(a, b token.Pos) bool { return p.ReachesAvoiding(a, b, token.NoPos) }

// ReachesAvoiding is Reaches for the paths that do not pass avoid on the way.
func (p *Paths) ReachesAvoiding(a, b, avoid token.Pos) bool {
	from, to := p.regionAt(a).block, p.regionAt(b).block
	return !sameGraph(from, to) || p.search(a, avoid, func(at *block, after, until token.Pos) bool {
		return at == to && after < b && b < until
	})
}

// AlwaysFollows reports whether b runs each time after a, even on the paths that fail.
func (p *Paths) AlwaysFollows(a, b token.Pos) bool {
	from, to := p.regionAt(a).block, p.regionAt(b)
	return sameGraph(from, to.block) && !to.optional && !p.search(a, b, func(at *block, after, until token.Pos) bool {
		repeats := at == from && after < a && a < until
		ends := len(at.succs) == 0 && until == endOfBlock && !at.awaitsSelect()
		return repeats || ends
	})
}

// EndsWithin reports whether every path from pos ends its function or func literal inside of n.
func (p *Paths) EndsWithin(pos token.Pos, n ast.Node) bool {
	return p.regionAt(pos).block != nil && !p.search(pos, token.NoPos, func(at *block, after, _ token.Pos) bool {
		entersOther := after == token.NoPos && at.Stmt != nil && !is.Within(at.Stmt, n)
		return entersOther || at.lastPos() >= n.End()
	})
}

// Propagates reports whether the function Fails whenever the error that call returns is not nil.
func (p *Paths) Propagates(call *ast.CallExpr) bool {
	b := p.regionAt(call.Lparen).block
	if b == nil || b.graph.recovers {
		return false
	}
	i := slices.IndexFunc(b.Nodes, func(n ast.Node) bool { return is.Inside(call.Pos(), n) })
	if i < 0 || i < len(b.Nodes)-2 {
		return false
	}
	last := b.Nodes[len(b.Nodes)-1]
	assign, ok := b.Nodes[i].(*ast.AssignStmt)
	if !ok {
		return b.graph.returnedError(last) == call
	}
	err := p.object(assign.Lhs[len(assign.Lhs)-1])
	if assign.Rhs[len(assign.Rhs)-1] != call || !b.graph.isTracked(err) {
		return false
	}
	for i, next := range b.succs {
		if operand, isNil := p.nilTest(b.cond, i == 0); !isNil && p.object(operand) == err {
			return next.ends <= byError
		}
	}
	return p.object(b.graph.returnedError(last)) == err
}

// returnedError returns the error that n returns, if no deferred call can clear it.
func (g *graph) returnedError(n ast.Node) ast.Expr {
	ret, ok := n.(*ast.ReturnStmt)
	if result := errorResult(g.signature); ok && len(ret.Results) > 0 && g.isCertain(result) {
		return ret.Results[len(ret.Results)-1]
	}
	return nil
}

// HasGoto reports whether the top-level function around pos holds a goto statement. Without one,
// code runs in the order of its positions unless a loop or a func literal repeats it.
func (p *Paths) HasGoto(pos token.Pos) bool { return p.layoutAt(pos).hasGoto }

func sameGraph(a, b *block) bool { return a != nil && b != nil && a.graph == b.graph }

const endOfBlock = token.Pos(math.MaxInt)

// search reports whether found holds for a part of a block that can run after from and before avoid.
func (p *Paths) search(from, avoid token.Pos, found func(at *block, after, until token.Pos) bool) bool {
	stop, seen := p.regionAt(avoid), map[*block]bool{}
	var visit func(*block, token.Pos) bool
	visit = func(b *block, after token.Pos) bool {
		if b == stop.block && !stop.optional && after < avoid {
			return found(b, after, avoid)
		}
		return found(b, after, endOfBlock) || slices.ContainsFunc(b.succs, func(next *block) bool {
			first := !seen[next]
			seen[next] = true
			return first && visit(next, token.NoPos)
		})
	}
	return visit(p.regionAt(from).block, from)
}

// ReturnsUnnamed reports whether the function can return its named results from within n without
// naming them: by a bare return, or by recovering from a panic.
func (p *Paths) ReturnsUnnamed(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		if exit, ok := n.(*ast.ReturnStmt); ok && len(exit.Results) == 0 {
			return true
		}
	}
	b := p.regionAt(n.Pos()).block
	return b == nil || b.graph.recovers
}
