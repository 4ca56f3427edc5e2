package paths

import "golang.org/x/tools/go/cfg"

// A tree holds the dominators of a graph, or of the part of it that some edges span.
type tree struct {
	idom        []*block // by index; nil outside the part
	enter, size []int    // a subtree is the interval from enter, in preorder
	// last is, for each loop and for the function, the last block that every iteration or call runs.
	last map[*loop]*block
}

// dominators follows the edges for which taken holds, by the iterative algorithm of Cooper, Harvey
// and Kennedy.
func (g *graph) dominators(taken func(from *block, succ int) bool) *tree {
	n := len(g.blocks)
	t := &tree{idom: make([]*block, n), enter: make([]int, n), size: make([]int, n), last: map[*loop]*block{}}
	t.idom[0] = g.blocks[0]
	for changed := true; changed; {
		changed = false
		for _, b := range g.order {
			for i, next := range b.succs {
				// Without an edge that comes earlier in the order, no meet would end.
				reached := t.has(next) || b.rank < next.rank
				if t.has(b) && taken(b, i) && reached {
					idom := t.meet(b, t.idom[next.Index])
					changed = changed || idom != t.idom[next.Index]
					t.idom[next.Index] = idom
				}
			}
		}
	}
	t.number(g.order)
	t.findLast(g, taken)
	return t
}

func (t *tree) has(b *block) bool { return t.idom[b.Index] != nil }

// meet returns the nearest block that dominates both a and b, which may be nil.
func (t *tree) meet(a, b *block) *block {
	for b != nil && a != b {
		if a.rank < b.rank {
			a, b = b, a
		}
		a = t.idom[a.Index]
	}
	return a
}

func (t *tree) number(order []*block) {
	for i := len(order) - 1; i >= 0; i-- {
		if b := order[i]; t.has(b) {
			if t.size[b.Index]++; i > 0 {
				t.size[t.idom[b.Index].Index] += t.size[b.Index]
			}
		}
	}
	used := make([]int, len(t.idom))
	for _, b := range order[1:] {
		if parent := t.idom[b.Index]; parent != nil {
			t.enter[b.Index] = t.enter[parent.Index] + 1 + used[parent.Index]
			used[parent.Index] += t.size[b.Index]
		}
	}
}

func (t *tree) dominates(a, b *block) bool {
	if b == nil || !t.has(a) || !t.has(b) {
		return false
	}
	offset := t.enter[b.Index] - t.enter[a.Index]
	return 0 <= offset && offset < t.size[a.Index]
}

func (t *tree) findLast(g *graph, taken func(*block, int) bool) {
	left := map[*loop]bool{}
	// Going backwards keeps each meet short.
	for i := len(g.order) - 1; i >= 0; i-- {
		b, goesOn := g.order[i], false
		if !t.has(b) {
			continue
		}
		for i, next := range b.succs {
			if !taken(b, i) {
				continue
			}
			goesOn = true
			l := b.loop
			for ; !l.holds(next); l = l.outer {
				// A loop's own condition ends the loop between iterations.
				if left[l] = true; b != l.head || !b.isLoopCondition() {
					t.last[l] = t.meet(b, t.last[l])
				}
			}
			if next == l.head {
				t.last[l] = t.meet(b, t.last[l])
			}
		}
		if !goesOn && !b.awaitsSelect() {
			t.last[&g.whole] = t.meet(b, t.last[&g.whole])
		}
	}
	for _, l := range g.loops {
		if !left[l] && t.last[l] != nil {
			t.last[&g.whole] = t.meet(t.last[l], t.last[&g.whole])
		}
	}
}

// awaitsSelect reports whether b stands for no case of a select being ready: no path ends there.
func (b *block) awaitsSelect() bool {
	return b.Kind == cfg.KindSelectAfterCase && len(b.Nodes)+len(b.Succs) == 0
}

// all returns the dominators over all edges.
func (g *graph) all() *tree {
	g.once.Do(func() { g.tree = g.dominators(func(*block, int) bool { return true }) })
	return g.tree
}
