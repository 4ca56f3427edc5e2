package paths

import (
	"cmp"
	"go/ast"
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/perflint/perflint/internal/code/is"
)

// A Jump is a return, break, continue or goto statement, or a call that never returns, that takes
// control out of a loop's current iteration.
type Jump struct {
	Stmt   ast.Stmt
	Leaves bool // it ends the loop, not only the iteration
}

// Jumps returns the jumps in the body of a for or range statement, in order.
func (p *Paths) Jumps(loop ast.Node) (jumps []Jump) {
	all, home := p.layoutAt(loop.Pos()).jumps, p.regionAt(loop.Pos()).block
	first, _ := slices.BinarySearchFunc(all, loop.Pos(), func(s ast.Stmt, pos token.Pos) int { return cmp.Compare(s.Pos(), pos) })
	for _, s := range all[first:] {
		if s.Pos() >= loop.End() {
			break
		}
		switch b := p.regionAt(s.Pos()).block; {
		case !sameGraph(b, home):
		case len(b.succs) == 0 || b.succs[0].Stmt == nil || !is.Within(b.succs[0].Stmt, loop):
			jumps = append(jumps, Jump{s, true})
		case b.succs[0].Stmt == loop:
			kind := b.succs[0].Kind
			jumps = append(jumps, Jump{s, kind == cfg.KindForDone || kind == cfg.KindRangeDone})
		}
	}
	return jumps
}

// Skips reports whether an iteration of loop can end, even by a failure, without having run pos.
func (p *Paths) Skips(loop ast.Node, pos token.Pos) bool {
	r := p.regionAt(pos)
	if r.block == nil || r.optional {
		return true
	}
	g := r.block.graph
	l := g.loops[loop]
	return l == nil || !l.holds(r.block) || !g.all().dominates(r.block, g.all().last[l])
}

// Least returns the smallest sum of weights, which are not negative, that the simple statements of
// an iteration have if it goes on to the next. It is 0 if none does.
func (p *Paths) Least(loop ast.Node, weights map[ast.Stmt]int64) int64 {
	home := p.regionAt(loop.Pos()).block
	if home == nil || home.graph.loops[loop] == nil {
		return 0
	}
	l, least := home.graph.loops[loop], int64(math.MaxInt64)
	sums := map[*block]int64{l.head: 0}
	for work := []*block{l.head}; len(work) > 0; work = work[1:] {
		b := work[0]
		sum := sums[b]
		for _, n := range b.Nodes {
			if s, ok := n.(ast.Stmt); ok {
				sum += weights[s]
			}
		}
		for _, next := range b.succs {
			if old, seen := sums[next]; next == l.head {
				least = min(least, sum)
			} else if l.holds(next) && (!seen || sum < old) {
				sums[next], work = sum, append(work, next)
			}
		}
	}
	return least
}
