package paths

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/cfg"
)

// maxSearched bounds the blocks of a graph that Bypasses searches, since each question takes a search.
const maxSearched = 2000

// Bypasses describes the paths that leave out a position and are not cold.
//
//	if len(s) == 0 { return nil }       // a bypass
//	if err != nil { return err }        // none: it is cold
//	switch { case a: ...; case b: pos } // b is one; a only chooses another case
type Bypasses struct {
	Conditions []ast.Expr // that choose them; nil for a case of a type switch or a select
	Failing    []ast.Expr // that choose cold paths round it
	Apart      int        // the branches that cannot follow the position
	EndLoop    bool       // a loop repeats the position, and the bypasses in that loop all end it

	// Sides has a number for each branch on the way, cold or not, innermost first. It is negative
	// where the condition is false. Two positions of a function exclude each other in one iteration if
	// one has n and the other -n.
	Sides []int32
}

// Bypasses returns those of pos, in its function and the func literals around it.
func (p *Paths) Bypasses(pos token.Pos) (all Bypasses) {
	r := p.regionAt(pos)
	all.EndLoop = r.OwnLoop() != nil && !r.optional
	for b := r.block; b != nil; b = p.regionAt(b.graph.start).block { // the keyword lies outside its literal
		if len(b.graph.blocks) > maxSearched {
			return Bypasses{Apart: len(b.graph.blocks)}
		}
		b.addBypasses(&all, int32(b.graph.start-p.unitAt(pos).pos)*maxSearched+1)
		if all.Apart += b.branchesApart(); b.graph.start == p.unitAt(pos).pos {
			break
		}
	}
	return all
}

// addBypasses numbers the branches of the graph from first.
func (b *block) addBypasses(all *Bypasses, first int32) {
	leadsHere := b.withinIteration(false)
	otherCase := make([]bool, len(leadsHere))
	for _, test := range slices.Backward(b.graph.order) {
		if test == b || !leadsHere[test.Index] || len(test.succs) != 2 || test.isLoopCondition() {
			continue
		}
		away := slices.IndexFunc(test.succs, func(next *block) bool { return !leadsHere[next.Index] || b.isRepeatedBy(test, next) })
		if away < 0 {
			continue
		}
		all.Sides = append(all.Sides, (first+test.Index)*int32(2*away-1))
		if (away == 1 || otherCase[test.Index]) && test.isLaterCase() {
			otherCase[test.preds[0].Index] = true
		}
		isWarm := !test.rare[away] && test.succs[away].ends == normally
		if isWarm && !otherCase[test.Index] {
			all.Conditions = append(all.Conditions, test.cond)
		} else if !isWarm {
			all.Failing = append(all.Failing, test.cond)
		}
		if isWarm && b.loop.holds(test) && b.loop.holds(test.succs[away]) {
			all.EndLoop = false
		}
	}
}

// isLaterCase reports whether b runs when the previous case, or the if before an else, has not matched.
func (b *block) isLaterCase() bool {
	isNext := b.Kind == cfg.KindSwitchNextCase || b.Kind == cfg.KindSelectAfterCase || b.Kind == cfg.KindIfElse
	return isNext && len(b.preds) == 1
}

func (b *block) branchesApart() (n int) {
	follows := b.withinIteration(true)
	for _, other := range b.graph.order {
		if len(other.succs) == 2 && !follows[other.Index] {
			n++
		}
	}
	return n
}

// withinIteration marks b and the blocks that can follow it, or else those that can lead to it,
// before any loop around b repeats.
func (b *block) withinIteration(forwards bool) []bool {
	seen := make([]bool, len(b.graph.blocks))
	seen[b.Index] = true
	for work := []*block{b}; len(work) > 0; work = work[1:] {
		at, neighbours := work[0], work[0].preds
		if forwards {
			neighbours = at.succs
		}
		for _, next := range neighbours {
			repeats := forwards && b.isRepeatedBy(at, next) || !forwards && b.isRepeatedBy(next, at)
			if !seen[next.Index] && !repeats {
				seen[next.Index], work = true, append(work, next)
			}
		}
	}
	return seen
}

// isRepeatedBy reports whether an edge starts the next iteration of a loop around b.
func (b *block) isRepeatedBy(from, to *block) bool {
	return from.rank >= to.rank && to.loop.holds(b)
}
