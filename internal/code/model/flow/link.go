package flow

import (
	"slices"

	"github.com/perflint/perflint/internal/code/model/inline"
)

// A Graph is a Body after inlining and devirtualization.
type Graph struct {
	Body
	ownCalls, ownSites int // those that come before them are the function's own
	cellLimit          int
	*restrictions

	solution *Solution
	offset   ID // of its cells in the solution, which recursive functions share
}

// Link resolves the calls of b, which it leaves unchanged. With assignedFuncs, a variable that is
// assigned several functions has known callees.
func Link(b *Body, assignedFuncs bool) *Graph { return linkUnder(restrictions{}, b, assignedFuncs) }

// LinkCopy is Link for the copy of b in a caller that inlines it. It returns nil if that is no different.
func LinkCopy(b *Body, assignedFuncs bool) *Graph {
	if g := linkUnder(restrictions{inlined: true}, b, assignedFuncs); len(g.forbidden) > 0 {
		return g
	}
	return nil
}

func linkUnder(r restrictions, b *Body, assignedFuncs bool) *Graph {
	for attempt := 1; ; attempt++ {
		g := link(b, assignedFuncs, &r)
		if attempt == linkAttempts || !g.restrict() {
			g.addLeftovers()
			return g
		}
		g.Recycle()
	}
}

func link(b *Body, assignedFuncs bool, r *restrictions) *Graph {
	g := &Graph{Body: *NewBody(), restrictions: r, ownCalls: len(b.Calls), ownSites: len(b.Sites), cellLimit: 20_000 + 20*len(b.Cells)}
	g.splice(b)
	g.Generic, g.Scopes[0].copied = b.Generic, r.inlined
	g.identify(0, origin{}, "")

	// Inlining one call can reveal the callee of another, so repeat until nothing changes.
	var pending []int
	for next, cells := 0, 0; cells != len(g.Cells); {
		cells = len(g.Cells)
		todo := pending
		pending = nil
		lambdas := map[ScopeID][]int{}
		var order []ScopeID
		for ; len(todo) > 0 || next < len(g.Calls); todo = todo[1:] {
			if len(todo) == 0 {
				todo, next = append(todo, next), next+1
			}
			switch callee := g.resolve(todo[0]); callee.Kind {
			case Function:
				g.callFunc(todo[0], callee.Func)
			case Lambda:
				scope := ScopeID(callee.Ref)
				if lambdas[scope] == nil {
					order = append(order, scope)
				}
				lambdas[scope] = append(lambdas[scope], todo[0])
			default:
				pending = append(pending, todo[0])
			}
		}
		for _, scope := range order {
			g.callLambda(scope, lambdas[scope])
			cells = 0
		}
	}
	if assignedFuncs {
		for _, i := range pending {
			g.callAssigned(i)
		}
	}
	return g
}

// resolve returns the callee of a call, as far as it is known now.
func (g *Graph) resolve(i int) Value {
	call := &g.Calls[i]
	if call.Method == "" {
		callee := g.static(call.Callee.Value)
		if callee.Kind == Hidden {
			call.Outcome = Undecided
		}
		return callee
	}
	concrete, answer := g.concrete(call.Args[0].Value)
	if answer == No || g.forbidden[call.from.path] == untouched {
		return Value{}
	}
	call.Outcome = Undecided
	if answer == Unknown {
		return Value{}
	}
	method, ok := concrete.Method(call.Method)
	switch {
	case !ok:
		return Value{}
	case method.Func == nil:
		call.Outcome, call.Callee.Value = Indirect, Value{} // what remains is the call of the embedded interface
		return Value{}
	}
	call.Args[0] = call.Args[0].Deref(method.Derefs)
	return Value{Kind: Function, Func: method.Func}
}

func (g *Graph) callFunc(i int, f *Func) {
	call := &g.Calls[i]
	call.Outcome, call.Target = Direct, f
	f.Prepared()
	if f.Vague {
		for _, result := range call.Results {
			g.Cells[result].Opaque, g.Cells[result].Values = false, []Value{{Kind: Hidden}}
		}
	}
	if f.Body == nil || !g.inlines(call) {
		return
	}
	if len(g.Cells) > g.cellLimit {
		call.Outcome = Undecided
		return
	}
	call.Outcome = Inlined
	outer := *call
	caller, step := call.Scope, Step{Passed, call.Node}
	via := g.Scopes[caller].via
	if via == 0 {
		via = i + 1
	}
	edges, calls, sites := len(g.Edges), len(g.Calls), len(g.Sites)
	_, scope := g.splice(f.Body)
	g.identify(calls, outer.from, f.Name)

	// What happens inside the copy is charged to the call.
	for j := edges; j < len(g.Edges); j++ {
		g.Edges[j].Step = step
	}
	for j := calls; j < len(g.Calls); j++ {
		inner := &g.Calls[j]
		inner.Node, inner.When, inner.OnFailure = step.Node, inner.Within(&outer), When{Ending: inner.OnFailure}.Within(&outer).Ending
		inner.Unmade = inner.Unmade || outer.Unmade
	}
	for j := sites; j < len(g.Sites); j++ {
		if g.Sites[j].When = g.Sites[j].Within(&outer); outer.Unmade {
			g.Sites[j].OnHeap, g.Sites[j].OnStack = No, No
		}
	}
	for j := int(scope); j < len(g.Scopes); j++ {
		g.Scopes[j].via, g.Scopes[j].firstCall = via, calls
	}
	s := &g.Scopes[scope]
	s.Parent, s.copyOf, s.copied, s.callers, g.Calls[i].entered = caller, f, true, []int{i}, scope
	g.wire(&g.Calls[i], scope)
	g.merge(scope, &g.Calls[i], true)
}

// inlines reports whether the compiler inlines a call of a declared function.
func (g *Graph) inlines(call *Call) bool {
	return !call.NoInline && call.Target.Cost <= g.budget(call.Scope) && !g.inside(call.Scope, call.Target)
}

// callLambda links the direct calls of a literal. The compiler gives each call its own copy; one
// copy at the deepest call stands for them all.
func (g *Graph) callLambda(scope ScopeID, calls []int) {
	s := &g.Scopes[scope]
	once := len(calls) == 1 && !s.called
	s.called = true
	deepest, all := &g.Calls[calls[0]], !s.inlined
	for _, i := range calls {
		call := &g.Calls[i]
		call.Outcome, call.entered, s.callers = Direct, scope, append(s.callers, i)
		g.wire(call, scope)
		inlined := g.inlinesLambda(call, scope, once)
		all, s.copied = all && inlined, s.copied || inlined
		if call.Depth > deepest.Depth {
			deepest = call
		}
	}
	if !all {
		return
	}
	if s.via != 0 && s.via != g.Scopes[deepest.Scope].via {
		g.keepOriginal(scope)
	}
	g.merge(scope, deepest, once)
}

// inlinesLambda reports whether the compiler inlines a call of a literal.
func (g *Graph) inlinesLambda(call *Call, scope ScopeID, once bool) bool {
	s := &g.Scopes[scope]
	switch {
	case call.NoInline:
		return false
	case s.Captures && g.frame(call.Scope) != g.frame(s.Parent):
		return false // its variables are out of reach
	case g.encloses(scope, call.Scope):
		return false // it calls itself
	}
	return s.Cost <= inline.LiteralBudget(g.budget(call.Scope), once)
}

// keepOriginal accounts for a literal that an inlined function returned, such as an iterator. The
// compiler inlines a copy of it but still analyses the original, whose parameters are unknown callees.
func (g *Graph) keepOriginal(scope ScopeID) {
	g.Scopes[scope].kept = true
	via := g.Scopes[scope].via
	for i := g.Scopes[scope].firstCall; i < len(g.Calls) && g.Scopes[g.Calls[i].Scope].via == via; i++ {
		call := &g.Calls[i]
		if v := call.Callee.Value; call.Method == "" && v.Kind == Alias && slices.Contains(g.Scopes[scope].Params, ID(v.Ref)) {
			for _, arg := range call.Args {
				g.Flow(Heap, arg, Step{PassedIndirect, call.Node})
			}
		}
	}
}

// callAssigned treats a call of a variable as one call of each function that it is assigned.
func (g *Graph) callAssigned(i int) {
	call := g.Calls[i]
	if call.Method != "" {
		return
	}
	call.NoInline = true
	for _, callee := range g.assignedFuncs(g.static(call.Callee.Value)) {
		g.Calls[i].Outcome = Direct
		g.Calls = append(g.Calls, call)
		if last := len(g.Calls) - 1; callee.Kind == Function {
			g.callFunc(last, callee.Func)
		} else {
			g.callLambda(ScopeID(callee.Ref), []int{last})
		}
	}
}

// wire connects a call to the parameters and results of a scope in the same graph.
func (b *Body) wire(call *Call, scope ScopeID) {
	s, step := &b.Scopes[scope], Step{Passed, call.Node}
	for i, param := range s.Params[:min(len(s.Params), len(call.Args))] {
		b.Flow(param, call.Args[i], step)
	}
	for i, result := range call.Results {
		b.Flow(result, Operand{Cell: s.Results[i]}, Step{Enclosed, call.Node})
	}
}

// merge makes a scope part of its caller. If this is its only call, values cross the boundary.
func (g *Graph) merge(scope ScopeID, call *Call, only bool) {
	s := &g.Scopes[scope]
	s.inlined, s.host, s.depth, s.bound, s.called = true, call.Scope, call.Depth, only, true
	if s.at = call.Node; !only {
		return
	}
	for i, param := range s.Params {
		g.Cells[param].Hold(call.Args[i].Value)
	}
	for i, result := range call.Results {
		g.Cells[result].Opaque, g.Cells[result].Values = false, []Value{AliasOf(s.Results[i])}
	}
}
