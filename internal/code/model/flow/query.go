package flow

import (
	"go/ast"
	"slices"
)

// Escapes reports whether a cell is on the heap.
func (g *Graph) Escapes(id ID) Answer { return g.solution.escapes(g.global(id)) }

func (g *Graph) global(id ID) ID { return shift{cells: g.offset}.cell(id) }

func (s *Solution) escapes(id ID) Answer {
	switch {
	case s.heap.level[id] < 0:
		return Yes
	case s.exhausted || s.unsure.at(id) < 0:
		return Unknown
	}
	return No
}

// Exhausted reports whether solving stopped at WorkLimit.
func (g *Graph) Exhausted() bool { return g.solution.exhausted }

// Written reports whether anything may be stored through a pointer to a cell.
func (g *Graph) Written(id ID) bool {
	return g.Escapes(id) != No || g.solution.written.at(g.global(id)) <= 0
}

// Trace returns the steps by which the address of a cell gets to what outlives it.
func (g *Graph) Trace(id ID) []Step { return g.solution.trace(g.global(id)) }

func (s *Solution) trace(id ID) []Step {
	steps, end := s.follow(&s.heap, id)
	return append(steps, s.traces[end]...)
}

// An Omission names a set of steps to leave out.
type Omission uint8

const (
	ColdPaths Omission = iota
	SizeLimits
	UnknownCallees
	ioCalls
	omissions
)

// Without returns the graph as it would be solved without the steps for which skip is true. The
// solution is kept under name, for all functions that share it. It is not safe for concurrent use.
func (g *Graph) Without(name Omission, skip func(Step) bool) *Graph {
	s := g.solution
	if s.variants[name] == nil {
		if s.variants[name] = s; slices.ContainsFunc(s.body.Edges, func(e Edge) bool { return skip(e.Step) }) {
			s.variants[name] = solve(s.body, skip)
		}
	}
	other := *g
	other.solution = s.variants[name]
	return &other
}

// WithoutIO returns the graph as it would be solved if the compiler relied on the contracts of package io.
func (g *Graph) WithoutIO() *Graph {
	return g.Without(ioCalls, func(s Step) bool { return s.Move == PassedToIO })
}

// Allocates reports whether a site calls the allocator.
func (g *Graph) Allocates(site *Site) Answer {
	onHeap := site.OnHeap
	switch kind := g.static(site.Boxed).Kind; {
	case kind == Constant, kind == Nil, site.ZeroCopy && !g.Written(site.Cell):
		return No
	case kind == Small && site.Condition == NotSmall:
		return No
	case kind == SmallOrNegative && site.Condition == NotSmall:
		onHeap = min(onHeap, Unknown)
	}
	switch escapes := g.Escapes(site.Cell); {
	case escapes == Yes || onHeap == site.OnStack:
		return onHeap
	case escapes == No:
		return site.OnStack
	}
	return Unknown
}

// Condition returns what decides whether a site allocates, given that it may.
func (g *Graph) Condition(site *Site) Condition {
	switch {
	case site.OnStack == No && g.Escapes(site.Cell) == Unknown:
		return MayEscape
	case site.Kind != Box && g.Allocates(site) == Yes:
		return Unconditional
	}
	return site.Condition
}

// OwnSites returns the sites that the function's source holds.
func (g *Graph) OwnSites() []Site { return g.Sites[:g.ownSites] }

// OwnCalls returns the calls that the function's source holds.
func (g *Graph) OwnCalls() []Call { return g.Calls[:g.ownCalls] }

// Via returns the function's own call whose inlining brought a scope in, or nil.
func (g *Graph) Via(scope ScopeID) *Call {
	if via := g.Scopes[scope].via; via != 0 {
		return &g.Calls[via-1]
	}
	return nil
}

// InlinedAt returns the call that a scope was inlined at, or nil.
func (g *Graph) InlinedAt(scope ScopeID) ast.Node { return g.Scopes[scope].at }

// Chain returns the inlined functions around a scope, outermost first.
func (g *Graph) Chain(scope ScopeID) []string {
	var names []string
	for ; g.Scopes[scope].via != 0; scope = g.Scopes[scope].Parent {
		if f := g.Scopes[scope].copyOf; f != nil {
			names = append(names, f.Name)
		}
	}
	slices.Reverse(names)
	return names
}

// Runs reports whether a call of the function may run the code of a scope. It does not if the scope
// is a literal that is only stored or returned.
func (g *Graph) Runs(scope ScopeID) bool { return g.RunsWith(scope, 0) }

// RunsWith reports whether running the code of outer may run that of a scope inside it.
func (g *Graph) RunsWith(scope, outer ScopeID) bool {
	for ; scope != outer; scope = g.Scopes[scope].Parent {
		if s := &g.Scopes[scope]; !s.called && g.Escapes(s.Object) == Yes {
			return false
		}
	}
	return true
}

// Dispatches reports whether a call surely goes through the method table of an interface.
func (g *Graph) Dispatches(call *Call) bool {
	if call.Method == "" || call.Outcome != Indirect || call.Unmade {
		return false
	}
	_, stored := g.concrete(call.Callee.Value)
	late := stored != No || g.instantiated(call.Callee.Value) || g.instantiated(call.Args[0].Value)
	return !late && !g.Blurred(call.Scope)
}

// instantiated reports whether generic code that is inlined into plain code has made an interface
// value. The optimizer then finds its method table in the constant dictionary.
func (g *Graph) instantiated(v Value) bool { return !g.Generic && g.static(v).Kind == Instance }

// Blurred reports whether a scope lies in a literal that is inlined at several calls. The answers
// for one copy may differ from those for another, and the graph has only one.
func (g *Graph) Blurred(scope ScopeID) bool {
	for ; g.Scopes[scope].inlined; scope = g.Scopes[scope].Parent {
		if !g.Scopes[scope].bound {
			return true
		}
	}
	return false
}

// DependsOnCaller reports whether inlining the function can change an answer, so that its summary
// alone would mislead callers.
func (g *Graph) DependsOnCaller() bool {
	if len(g.solution.traces) > 0 && slices.ContainsFunc(g.Sites, func(s Site) bool { return g.Returned(s.Cell) }) {
		return true
	}
	for i := range g.Sites {
		if g.Sites[i].Kind == Box && g.Allocates(&g.Sites[i]) != No && g.fromParameter(g.Sites[i].Boxed) {
			return true
		}
	}
	for i := range g.Calls {
		call := &g.Calls[i]
		if call.Outcome == Indirect && g.fromParameter(call.decidedBy()) {
			return true
		}
		// In the copy of a literal, the call is not inlined.
		if call.optimized() && g.frame(call.Scope) != 0 && g.Runs(call.Scope) {
			return true
		}
	}
	return slices.ContainsFunc(g.Scopes[0].Results, func(id ID) bool {
		c := &g.Cells[id]
		return slices.ContainsFunc(c.Values, func(v Value) bool {
			switch g.static(v).Kind {
			case Lambda, Function, Instance, Small:
				return true
			case Constant:
				return !c.Rebound
			}
			_, typed := g.concrete(v)
			return typed == Yes || g.fromParameter(v)
		})
	})
}

// Returned reports whether a cell is on the heap only because the function returns it.
func (g *Graph) Returned(id ID) bool { return g.Escapes(id) == Yes && g.Cause(id) == Returned }

// Cause returns the last move in the trace of a cell.
func (g *Graph) Cause(id ID) Move { return g.solution.cause(g.global(id)) }

func (s *Solution) cause(id ID) Move {
	trace := s.trace(id)
	switch {
	case len(trace) == 0:
		return Enclosed
	case trace[len(trace)-1].Move == PassedToIO:
		return PassedIndirect
	}
	return trace[len(trace)-1].Move
}

func (g *Graph) fromParameter(v Value) bool {
	v = g.static(v)
	if v.Kind != Alias {
		return false
	}
	c := &g.Cells[v.Ref]
	return c.Role == Parameter && !c.Opaque
}

// BigCaller reports whether a call is in a function so large that little is inlined into it.
func (g *Graph) BigCaller(call *Call) bool { return g.Scopes[g.frame(call.Scope)].Big }

// Restricted reports whether a call is not inlined because of what has been inlined around it.
func (g *Graph) Restricted(call *Call) bool { return g.forbidden[call.from.path] != unrestricted }
