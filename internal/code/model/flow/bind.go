package flow

import "slices"

// A Member is one of the functions that are solved together because they call each other.
type Member struct {
	Func  *Func
	Graph *Graph
}

// Solve finds what escapes in each member and sets its Leaks. All their other callees must have
// been solved.
func Solve(members []Member) {
	body := &members[0].Graph.Body
	scopes := map[*Func]ScopeID{members[0].Func: 0}
	if len(members) > 1 {
		body = NewBody()
		for _, m := range members {
			m.Graph.offset, scopes[m.Func] = body.splice(&m.Graph.Body)
		}
	}
	for i := range body.Calls {
		call := &body.Calls[i]
		if scope, recursive := scopes[call.Target]; recursive && call.Outcome == Direct {
			body.wire(call, scope)
		} else {
			body.bind(call)
		}
	}
	if len(members) > 1 {
		body.Keep()
	}
	s := solve(body, nil)
	for _, m := range members {
		m.Graph.solution = s
		// A leak is put down to readers and writers only if it is gone without them.
		otherwise := m.Graph.WithoutIO().solution
		if m.Func.Leaks = otherwise.leaks(scopes[m.Func]); otherwise != s {
			m.Func.Leaks = append(m.Func.Leaks, ioLeaks(s.leaks(scopes[m.Func]), m.Func.Leaks)...)
		}
	}
}

// ioLeaks returns the leaks to the heap that are among all and not among others.
func ioLeaks(all, others []Leak) (leaks []Leak) {
	for _, leak := range all {
		same := func(other Leak) bool {
			return other.Param == leak.Param && other.To == Heap && other.Derefs == leak.Derefs
		}
		if leak.To == Heap && !slices.ContainsFunc(others, same) {
			leak.Move = PassedToIO
			leaks = append(leaks, leak)
		}
	}
	return leaks
}

// bind adds the edges that stand for a callee outside the graph.
func (b *Body) bind(call *Call) {
	leakAll := func(to ID, move Move) {
		for _, arg := range call.Args {
			b.Flow(to, arg, Step{move, call.Node})
		}
	}
	switch {
	case call.Outcome == Indirect && call.IO:
		b.Flow(Heap, call.Args[0], Step{PassedIndirect, call.Node})
		b.Flow(Heap, call.Args[1], Step{PassedToIO, call.Node})
	case call.Outcome == Indirect:
		leakAll(Heap, PassedIndirect)
		if len(call.Results) > 0 {
			b.Flow(Called, call.Callee, Step{PassedIndirect, call.Node})
		}
	case call.Outcome == Inlined:
	case call.Outcome == Undecided || call.Target != nil && call.Target.Vague:
		leakAll(Unsure, Passed)
	case call.Target != nil:
		for _, leak := range call.Target.Leaks {
			to := leak.To
			if result := int(to - firstCell); result >= len(call.Results) {
				continue
			} else if result >= 0 {
				to = call.Results[result]
			} else if to == Heap && call.leftover {
				to = Unsure // it escapes if it comes from outside the literal, but not in the inlined copy
			}
			b.Flow(to, call.Args[leak.Param].Deref(leak.Derefs), Step{leak.Move, call.Node})
		}
	}
}

// trackedResults is how many results the compiler's summaries tell apart. A flow to a later one
// counts as a flow to the heap.
const trackedResults = 5

// leaks sums up where the parameters of a top-level scope go.
func (s *Solution) leaks(scope ScopeID) []Leak {
	var leaks []Leak
	for i, param := range s.body.Scopes[scope].Params {
		if s.exhausted {
			leaks = append(leaks, Leak{i, Unsure, 0, Passed})
			continue
		}
		heap := s.heap.level[param]
		if level, ok := s.astray[param]; ok {
			heap = min(heap, level)
		}
		for _, r := range s.returned[param] {
			if level, ok := s.astray[s.body.Scopes[scope].Results[r.index]]; ok {
				heap = min(heap, max(level, 0)+max(r.level, 0), farthest)
			}
		}
		// Reaching the heap makes any flow from as far or farther redundant.
		add := func(to ID, level int8) {
			if level != unreached && (to == Heap || max(level, 0) < heap) {
				leaks = append(leaks, Leak{i, to, max(level, 0), s.leakMove(param, to)})
			}
		}
		add(Heap, heap)
		add(Unsure, s.unsure.at(param))
		add(Written, s.written.at(param))
		add(Called, s.called.at(param))
		for _, r := range s.returned[param] {
			add(firstCell+ID(r.index), r.level)
		}
	}
	return leaks
}

// leakMove returns what a caller is told of the way that a parameter leaks.
func (s *Solution) leakMove(param, to ID) Move {
	if to == Heap {
		if cause := s.cause(param); cause == PassedIndirect || cause == Started {
			return cause
		}
	}
	return Passed
}
