package flow

import (
	"cmp"
	"slices"
)

// WorkLimit bounds the edges that solving one function, or one group of recursive functions, may
// visit. Past it every answer about them is Unknown.
const WorkLimit = 50_000_000

// A Solution says which cells of a Body are on the heap.
//
// It searches backwards along edges from cells that live long, keeping for each cell the fewest
// dereferences between it and them. A level of -1 means that the cell's own address gets there.
// Cells that live equally long share one search, so the work is linear for each kind of lifetime.
type Solution struct {
	body     *Body
	start    []int32 // incoming[start[id]:start[id+1]] are the edges into id
	incoming []int32
	objects  map[ID]ScopeID // closures whose results are still tracked

	heap, unsure, written, called search
	local                         search          // reused for each lifetime
	traces                        map[ID][]Step   // for cells that a local search found
	returned                      map[ID][]result // by parameter
	astray                        map[ID]int8     // the level at which a parameter or result reaches a result that summaries cannot name
	variants                      [omissions]*Solution
	work                          int
	exhausted                     bool
}

// A result is one of its own function's that a parameter reaches.
type result struct {
	index int
	level int8
}

// solve ignores the edges for which skip, if any, is true.
func solve(b *Body, skip func(Step) bool) *Solution {
	s := &Solution{body: b}
	s.index(skip)
	for id, scope := range b.Scopes {
		if scope.Object != None && len(scope.Results) > 0 {
			put(&s.objects, scope.Object, ScopeID(id))
		}
	}
	s.heap.reset(len(b.Cells))
	s.escape(Heap, 0)
	for _, id := range s.from(&s.called, Called) {
		if s.called.level[id] <= 0 {
			s.loseResults(id)
		}
	}
	s.searchResults()
	s.searchLifetimes()
	s.from(&s.unsure, Unsure)
	s.from(&s.written, Written)
	return s
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// index groups the edges by destination.
func (s *Solution) index(skip func(Step) bool) {
	edges := s.body.Edges
	s.start = make([]int32, len(s.body.Cells)+2)
	for i := range edges {
		if skip == nil || !skip(edges[i].Step) {
			s.start[edges[i].To+2]++
		}
	}
	for i := 1; i < len(s.start); i++ {
		s.start[i] += s.start[i-1]
	}
	s.incoming = make([]int32, len(edges))
	for i := range edges {
		if skip == nil || !skip(edges[i].Step) {
			s.incoming[s.start[edges[i].To+1]] = int32(i)
			s.start[edges[i].To+1]++
		}
	}
}

// escape lets the heap reach a cell: its address at level -1, its contents at level 0.
func (s *Solution) escape(id ID, level int8) {
	w := &s.heap
	if w.level[id] <= level {
		return
	}
	w.level[id], w.via[id], w.last[id] = level, 0, 0
	next := len(w.touched)
	w.touched = append(w.touched, id)
	s.spread(w, next)
	for _, reached := range w.touched[next:] {
		if w.level[reached] <= 0 {
			s.loseResults(reached)
		}
	}
}

// loseResults lets the results of a closure escape, once unknown code can call it.
func (s *Solution) loseResults(object ID) {
	if scope, ok := s.objects[object]; ok {
		delete(s.objects, object)
		for _, result := range s.body.Scopes[scope].Results {
			s.escape(result, 0)
		}
	}
}

// searchResults moves what a function returns the address of. A literal may return the address of
// what lives outside it.
func (s *Solution) searchResults() {
	b := s.body
	for i := range b.Scopes {
		scope, top := ScopeID(i), b.Scopes[i].Parent == ScopeID(i)
		if b.Scopes[i].inlined {
			continue
		}
		// What lies beyond a result of another function in the group is found from there.
		s.local.stop = func(id ID) bool {
			otherFunction := b.isTop(id) && b.Cells[id].Scope != scope
			return top && otherFunction && b.Cells[id].Role == Result
		}
		for index, root := range b.Scopes[i].Results {
			reached := s.from(&s.local, root)
			if top {
				s.noteReturned(reached, scope, index)
			}
			s.moveAll(reached, func(id ID) (Move, bool) {
				frame := b.frame(b.Cells[id].Scope)
				return Returned, frame == scope || !b.encloses(frame, scope)
			})
		}
	}
	s.local.stop = nil
}

// noteReturned records the parameters and results that the search from a top-level result reached.
func (s *Solution) noteReturned(reached []ID, scope ScopeID, index int) {
	for _, id := range reached {
		c, level := &s.body.Cells[id], s.local.level[id]
		switch {
		case c.Role != Parameter && c.Role != Result || !s.body.isTop(id):
		case c.Scope != scope || index >= trackedResults:
			if old, ok := s.astray[id]; !ok || level < old {
				put(&s.astray, id, level)
			}
		case !slices.Contains(s.returned[id], result{index, level}):
			put(&s.returned, id, append(s.returned[id], result{index, level}))
		}
	}
}

// searchLifetimes moves what a variable outside its loop, or outside its literal, points to.
func (s *Solution) searchLifetimes() {
	b := s.body
	shortLived := func(e Edge) bool {
		if e.Derefs >= 0 || s.heap.level[e.From] < 0 {
			return false
		}
		l := b.lifetime(e.From)
		return l.depth > 0 || b.Scopes[l.frame].Parent != l.frame
	}
	if !slices.ContainsFunc(b.Edges, shortLived) {
		return
	}
	groups := map[lifetime][]ID{}
	var order []lifetime
	for id := firstCell; int(id) < len(b.Cells); id++ {
		if b.Cells[id].Role != Temporary && s.start[id] < s.start[id+1] {
			l := b.lifetime(id)
			if groups[l] == nil {
				order = append(order, l)
			}
			groups[l] = append(groups[l], id)
		}
	}
	slices.SortFunc(order, func(a, b lifetime) int { return cmp.Or(cmp.Compare(a.frame, b.frame), cmp.Compare(a.depth, b.depth)) })
	for _, holder := range order {
		s.moveAll(s.from(&s.local, groups[holder]...), func(id ID) (Move, bool) {
			l := b.lifetime(id)
			if l.frame == holder.frame {
				return OutlivesLoop, holder.depth < l.depth
			}
			return OutlivesClosure, b.encloses(holder.frame, l.frame)
		})
	}
}

// moveAll moves to the heap the cells whose address the last local search reached and outlives.
func (s *Solution) moveAll(reached []ID, outlives func(ID) (Move, bool)) {
	for _, id := range reached {
		if s.local.level[id] >= 0 || s.heap.level[id] < 0 {
			continue
		}
		if move, ok := outlives(id); ok {
			trace, _ := s.follow(&s.local, id)
			if last := trace[len(trace)-1]; last.Move != move {
				trace = append(trace, Step{move, last.Node})
			}
			put(&s.traces, id, trace)
			s.escape(id, -1)
		}
	}
}
