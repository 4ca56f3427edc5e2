package model

import (
	"go/ast"
	"iter"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
)

// An Allocation is one that a function may make, itself or in a callee.
type Allocation struct {
	flow.Alloc
	Node  ast.Node // in the function's own source: the site, or the call that leads to it
	Later bool     // Node is in a func literal that the function only stores or returns
	Sites int64    // how many it stands for, as in flow.Func
	Usual int64    // likewise, but for its own Branches

	Site *flow.Site // set if it is in the function or inlined into it
	Call *flow.Call // the function's own call at Node, if it is not at an own site

	// If there is no Site, the rest describes the call that the compiled code makes.

	Inner     *flow.Func  // its callee, if that is known
	OnFailure flow.Ending // of the function, if Inner returns an error
	Param     int         // 1 + the index of the function's parameter that is the callee, or 0

	Callee *flow.Func // the outermost function of Chain
}

// Inventory visits everything in the source of f that may allocate, on any path. One allocation
// stands for all those of a callee that is not inlined.
func (f *Function) Inventory() iter.Seq[Allocation] {
	return f.visit(func(callee *flow.Func) *flow.Alloc { return callee.First })
}

// Overheads visits the closures, variables and boxes that f, or a callee in the workspace, surely
// allocates outside cold paths. They pay for an abstraction, not for an object that the program asks for.
func (f *Function) Overheads() iter.Seq[Allocation] {
	return func(yield func(Allocation) bool) {
		for a := range f.visit(func(callee *flow.Func) *flow.Alloc { return callee.Overhead }) {
			if f.isOverhead(a) && !yield(a) {
				return
			}
		}
	}
}

func (f *Function) isOverhead(a Allocation) bool {
	switch {
	case a.Cold || a.Later:
		return false
	case !a.Sure || a.Kind > flow.Box:
		return false
	case a.Site == nil && a.Inner == nil:
		return a.Callee.Workspace // the box of a type argument
	}
	return a.Kind != flow.Variable || a.Site == nil || !f.Graph.Cause(a.Site.Cell).Keeps()
}

// visit lists the sites of the graph, and for each call the allocation that pick chooses of its callee.
func (f *Function) visit(pick func(*flow.Func) *flow.Alloc) iter.Seq[Allocation] {
	return func(yield func(Allocation) bool) {
		g := f.Graph
		for i := range g.Sites {
			if site := &g.Sites[i]; g.Allocates(site) != No && f.owns(site.Scope) {
				if a, ok := f.atSite(site); ok && !yield(a) {
					return
				}
			}
		}
		for i := range g.Calls {
			call := &g.Calls[i]
			if call.Unmade || !f.owns(call.Scope) {
				continue
			}
			if large := call.LargeTypeArg && call.Target != nil && call.Target.Holds; large && !yield(f.largeInstance(call)) {
				return
			}
			if call.Outcome != flow.Inlined && !f.visitCall(call, pick, yield) {
				return
			}
		}
	}
}

// owns reports whether the source of f answers for a scope. It does not for a literal that an
// inlined callee only stores or returns.
func (f *Function) owns(scope flow.ScopeID) bool {
	via := f.Graph.Via(scope)
	return via == nil || f.Graph.RunsWith(scope, via.Scope)
}

// in returns what all allocations in a scope have in common.
func (f *Function) in(scope flow.ScopeID, when flow.When) Allocation {
	a := Allocation{Later: !f.Graph.Runs(scope), Call: f.Graph.Via(scope)}
	a.When, a.Chain = when, f.Graph.Chain(scope)
	if a.Call != nil {
		a.Node, a.Callee = a.Call.Node, a.Call.Target
	}
	return a
}

func (f *Function) atSite(site *flow.Site) (Allocation, bool) {
	g := f.Graph
	a := f.in(site.Scope, site.When)
	a.Site, a.Kind, a.Sure, a.Condition = site, site.Kind, g.Allocates(site) == Yes, g.Condition(site)
	if !site.Cold && a.Condition != flow.TypeArgument {
		a.countOnce()
	}
	if a.Call == nil {
		a.Node = site.Source.Node
	}
	if site.Generic == 0 || g.Escapes(site.Cell) != Yes {
		return a, true
	}
	return a, a.instantiate(g.TypeParameter(site.Scope, site.Generic))
}

func (a *Allocation) countOnce() {
	if a.Sites = 1; a.Sure {
		a.Usual = 1
	}
}

// visitCall visits what a call that is not inlined allocates, and reports whether to go on.
func (f *Function) visitCall(call *flow.Call, pick func(*flow.Func) *flow.Alloc, yield func(Allocation) bool) bool {
	if call.Outcome != flow.Direct {
		return yield(f.unknownCall(call))
	}
	if call.Target == nil {
		return true // the code of a literal is in the graph
	}
	if inner := pick(call.Target); inner != nil && !yield(f.inCallee(f.atCall(call), call, call.Target, inner)) {
		return false
	}
	for i, box := range call.Target.Boxes {
		a := f.inCallee(f.atCall(call), call, call.Target, &call.Target.Boxes[i])
		if a.Inner, a.Sites, a.Usual = nil, 0, 0; a.instantiate(f.Graph.TypeArgument(call, box.Generic)) && !yield(a) {
			return false
		}
	}
	for callback := range f.Graph.Callbacks(call) {
		if a, ok := f.inCallback(call, callback, pick); ok && !yield(a) {
			return false
		}
	}
	return true
}

func (f *Function) atCall(call *flow.Call) Allocation {
	a := f.in(call.Scope, call.When)
	if a.Call == nil {
		a.Node, a.Call, a.Callee = call.Node, call, call.Target
	}
	return a
}

func (f *Function) unknownCall(call *flow.Call) Allocation {
	a := f.atCall(call)
	a.Kind, a.Condition, a.Label, a.Param = flow.Dynamic, flow.UnknownCode, "a func value", f.Graph.CalledParameter(call)
	if len(a.Chain) == 0 {
		a.Label = f.model.CalleeName(call.Node)
	} else if call.Method != "" {
		a.Label = "the interface method " + unqualified(call.Method)
	}
	return a
}

// inCallee completes a with the allocation inner, of a function that call reaches.
func (f *Function) inCallee(a Allocation, call *flow.Call, callee *flow.Func, inner *flow.Alloc) Allocation {
	chain := append(append(a.Chain, callee.Name), inner.Chain...)
	a.Alloc, a.Inner, a.OnFailure = *inner, callee, call.OnFailure
	a.When, a.Chain = inner.Within(call), chain
	if !call.Cold {
		a.Sites, a.Usual = callee.Sites, callee.Usual
	}
	return a
}

// inCallback returns what a func value allocates that is given to the callee of call.
func (f *Function) inCallback(call *flow.Call, callback flow.Callback, pick func(*flow.Func) *flow.Alloc) (Allocation, bool) {
	if callback.Literal {
		return Allocation{}, false
	}
	a := f.atCall(call)
	a.Chain, a.Always, a.Optional, a.Cold = append(a.Chain, call.Target.Name), false, true, a.Cold || callback.Cold
	if fn := callback.Func; fn != nil && fn.Callbacks == 0 && fn.Boxes == nil {
		inner := pick(fn)
		if inner == nil {
			return a, false
		}
		// The callee may not call it, and may drop its error.
		return f.inCallee(a, &flow.Call{When: a.When}, fn, inner), true
	}
	a.Kind, a.Condition, a.Label, a.Param = flow.Dynamic, flow.UnknownCode, "a func value", callback.Param
	return a, true
}

// instantiate decides a box of a type parameter by its type argument. It reports whether the
// allocation remains.
func (a *Allocation) instantiate(arg flow.TypeArg) bool {
	a.Generic = arg.Param
	switch arg.Boxing {
	case target.Never:
		return false
	case target.ByTypeArgument:
		return true
	case target.UnlessSmall:
		a.Sure, a.Condition = true, flow.NotSmall
	default:
		a.Sure, a.Condition = true, flow.Unconditional
	}
	if !a.Cold {
		a.countOnce()
	}
	return true
}

// largeInstance stands for what a generic callee's summary leaves out: it takes values to fit the stack.
func (f *Function) largeInstance(call *flow.Call) Allocation {
	a := f.atCall(call)
	a.Kind, a.Condition, a.Label, a.Chain = flow.Variable, flow.MayEscape, "a value of a large type argument", append(a.Chain, call.Target.Name)
	return a
}
