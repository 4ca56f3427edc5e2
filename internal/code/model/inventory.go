package model

import (
	"go/ast"
	"go/types"
	"iter"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// An Allocation is one that a function may make, itself or in a callee.
type Allocation struct {
	flow.Alloc
	Node  ast.Node // in the function's own source: the site, or the call that leads to it
	Later bool     // Node is in a func literal that the function only stores or returns
	Sites int64    // how many it stands for, as in flow.Func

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
	case a.Cold || a.Later || a.Kind > flow.Box:
		return false
	case !a.Sure && a.Generic == 0:
		return false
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
			if f.hasLargeTypeArgument(call) && !yield(f.largeInstance(call)) {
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
	if !site.Cold {
		a.Sites = 1
	}
	if g.Escapes(site.Cell) == Yes {
		a.Generic = site.Generic
	}
	if a.Call == nil {
		a.Node = site.Source.Node
		return a, true
	}
	return a, f.instantiate(&a)
}

// visitCall visits what a call that is not inlined allocates, and reports whether to go on.
func (f *Function) visitCall(call *flow.Call, pick func(*flow.Func) *flow.Alloc, yield func(Allocation) bool) bool {
	if call.Outcome != flow.Direct {
		return yield(f.unknownCall(call))
	}
	if call.Target == nil {
		return true // the code of a literal is in the graph
	}
	if inner := pick(call.Target); inner != nil {
		if a := f.inCallee(f.atCall(call), call, call.Target, inner); f.instantiate(&a) && !yield(a) {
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
		a.Sites = callee.Sites
	}
	return a
}

// inCallback returns what a func value allocates that is given to the callee of call.
func (f *Function) inCallback(call *flow.Call, callback flow.Callback, pick func(*flow.Func) *flow.Alloc) (Allocation, bool) {
	if callback.Literal {
		return Allocation{}, false
	}
	a := f.atCall(call)
	a.Chain, a.Always, a.Optional = append(a.Chain, call.Target.Name), false, true
	if fn := callback.Func; fn != nil && fn.Callbacks == 0 {
		inner := pick(fn)
		if inner == nil {
			return a, false
		}
		// The callee may not call it, and may drop its error.
		a = f.inCallee(a, &flow.Call{When: a.When}, fn, inner)
		a.Generic = 0
		return a, true
	}
	a.Kind, a.Condition, a.Label, a.Param = flow.Dynamic, flow.UnknownCode, "a func value", callback.Param
	return a, true
}

// instantiate decides a box of a callee's type parameter by the call's type argument. It reports
// whether the allocation remains.
func (f *Function) instantiate(a *Allocation) bool {
	index := a.Generic - 1
	a.Generic = 0
	if index < 0 || len(a.Chain) != 1 {
		return true
	}
	args := f.model.typeArguments(a.Node)
	if index >= args.Len() {
		return true
	}
	boxing := f.model.Layout.Boxing(args.At(index))
	switch boxing {
	case target.UnlessSmall:
		a.Sure, a.Condition = true, flow.NotSmall
	case target.UnlessEmpty, target.Always:
		a.Sure, a.Condition = true, flow.Unconditional
	}
	return boxing != target.Never && !is.Interface(args.At(index))
}

// hasLargeTypeArgument reports whether the summary of a generic callee may not hold for an own call.
func (f *Function) hasLargeTypeArgument(call *flow.Call) bool {
	return call.Target != nil && call.Target.Holds && f.model.Layout.AnyLarge(f.model.typeArguments(call.Node))
}

func (f *Function) largeInstance(call *flow.Call) Allocation {
	a := f.atCall(call)
	a.Kind, a.Condition, a.Label, a.Chain = flow.Variable, flow.MayEscape, "a value of a large type argument", append(a.Chain, call.Target.Name)
	return a
}

func (m *Model) typeArguments(node ast.Node) *types.TypeList {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	fun := typed.Uninstantiated(m.pass.TypesInfo, call.Fun)
	name, _ := fun.(*ast.Ident)
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	if method, ok := m.pass.TypesInfo.Uses[name].(*types.Func); ok && method.Signature().Recv() != nil {
		receiver, _ := typed.Pointee(method.Signature().Recv().Type())
		if receiver, ok := types.Unalias(receiver).(*types.Named); ok && receiver.TypeArgs().Len() > 0 {
			return receiver.TypeArgs()
		}
	}
	return m.pass.TypesInfo.Instances[name].TypeArgs
}
