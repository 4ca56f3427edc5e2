package flow

import (
	"cmp"
	"math"
	"slices"
)

const unreached = math.MaxInt8

type search struct {
	level   []int8
	via     []int32 // 1 + the edge that gave a cell its level
	last    []int32 // 1 + the edge by which that way enters a root
	touched []ID
	stop    func(ID) bool // if set, the cells not to search beyond
}

func (w *search) at(id ID) int8 {
	if w.level == nil {
		return unreached
	}
	return w.level[id]
}

func (w *search) reset(cells int) {
	if w.level == nil {
		w.level, w.via, w.last = slices.Repeat([]int8{unreached}, cells), make([]int32, cells), make([]int32, cells)
	}
	for _, id := range w.touched {
		w.level[id], w.via[id], w.last[id] = unreached, 0, 0
	}
	w.touched = w.touched[:0]
}

// from searches anew from roots and returns the cells reached.
func (s *Solution) from(w *search, roots ...ID) []ID {
	if len(roots) == 1 && s.start[roots[0]] == s.start[roots[0]+1] {
		return nil
	}
	w.reset(len(s.body.Cells))
	for _, root := range roots {
		w.level[root] = 0
	}
	w.touched = append(w.touched, roots...)
	s.spread(w, 0)
	return w.touched
}

// spread continues a search from w.touched[next:], appending each cell whose level falls.
func (s *Solution) spread(w *search, next int) {
	for ; next < len(w.touched) && !s.exhausted; next++ {
		id := w.touched[next]
		if w.stop != nil && w.stop(id) {
			continue
		}
		// Holding a cell's address gives no way to the address of what the cell was assigned.
		level := max(w.level[id], 0)
		edges := s.incoming[s.start[id]:s.start[id+1]]
		for _, i := range edges {
			e := &s.body.Edges[i]
			if l := min(level+e.Derefs, farthest); l < w.level[e.From] && s.heap.level[e.From] >= 0 {
				w.level[e.From], w.via[e.From], w.last[e.From] = l, i+1, cmp.Or(w.last[id], i+1)
				w.touched = append(w.touched, e.From)
			}
		}
		s.work += len(edges)
		s.exhausted = s.work > WorkLimit
	}
}

// traceLimit bounds a trace: chains can be long, and cyclic.
const traceLimit = 12

// follow returns the steps from a cell to a root of a search, and that root. Of a long way it leaves
// out the middle.
func (s *Solution) follow(w *search, id ID) ([]Step, ID) {
	var steps []Step
	for last := w.last[id]; w.via[id] != 0; {
		edge := w.via[id]
		if len(steps) == traceLimit {
			edge = last
		}
		e := &s.body.Edges[edge-1]
		if steps, id = append(steps, e.Step), e.To; edge == last {
			break
		}
	}
	return steps, id
}
