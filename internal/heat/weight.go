package heat

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// Weights estimate the work of one call of a function, in calls.
const (
	// heavy is so much work that one more allocation or copy beside it does not show, however often
	// the function is called. Its own loops are hot all the same.
	heavy = 128

	typicalTurns = 4
)

// findHeavyLoops notes the loops that call a heavy function on every turn.
func (g *graph) findHeavyLoops() {
	g.heavyLoops = map[ast.Node]bool{}
	for _, b := range g.order {
		for _, u := range b.uses {
			place := g.paths.At(u.pos)
			everyTurn := place.Loop != nil && place.Loop == place.Within && place.Unconditional()
			if everyTurn && u.manner != stored && u.steps <= 1 && g.weight(u.target) >= heavy {
				g.heavyLoops[place.Loop] = true
			}
		}
	}
}

// weight returns the work that b does outside its branches, up to heavy.
func (g *graph) weight(b *body) int {
	if b.weighed {
		return b.weight
	}
	b.weighed = true // a recursive call adds nothing
	var sure, skippable int
	for n := range ast.Preorder(b.syntax) {
		if call, ok := n.(*ast.CallExpr); ok && sure < heavy {
			switch times, guarded := g.times(call.Pos(), b); {
			case times == 0:
			case guarded:
				skippable += times * g.callWeight(call)
			default:
				sure += times * g.callWeight(call)
			}
		}
	}
	// What an early return skips may be the rare miss of a cache, so it is never heavy alone.
	b.weight = min(sure+min(skippable, heavy)/2, heavy)
	return b.weight
}

func (g *graph) callWeight(call *ast.CallExpr) int {
	fn, ok := typeutil.Callee(g.info, call).(*types.Func)
	switch {
	case !ok:
		return 0
	case g.paths.Of(fn).Slow:
		return heavy
	case g.named[fn.Origin()] != nil:
		return 1 + g.weight(g.named[fn.Origin()][0])
	}
	return 1
}

// times estimates how often one call of b runs pos. Code in a branch counts as never.
func (g *graph) times(pos token.Pos, b *body) (times int, guarded bool) {
	times = 1
	for place := g.paths.At(pos); !place.Cold && place.Forks == 0; place = g.paths.At(place.Within.Pos()) {
		guarded = guarded || place.Guarded
		if place.Within == nil || place.Within == b.syntax {
			return times, guarded
		}
		if place.Within == place.Loop {
			times = typicalTurns
		}
	}
	return 0, false
}
