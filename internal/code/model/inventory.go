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
	flow.When
	Node ast.Node // in the function's own source: the site, or the call that leads to it

	Site   *flow.Site // set if it is in the function or inlined into it
	Callee *flow.Func // the outermost function of Chain
	Inner  *flow.Func // the function that is really called, if Site is nil
}

// chainLimit is how many calls a summary keeps of the way to an allocation.
const chainLimit = 6

// Inventory visits what a call of f may allocate outside cold paths. One allocation stands for all
// those of a callee that is not inlined.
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

func (f *Function) visit(pick func(*flow.Func) *flow.Alloc) iter.Seq[Allocation] {
	return func(yield func(Allocation) bool) {
		g := f.Graph
		for i := range g.Sites {
			if site := &g.Sites[i]; !site.Cold && g.Allocates(site) != No && g.Runs(site.Scope) {
				if a, ok := f.siteAllocation(site); ok && !yield(a) {
					return
				}
			}
		}
		for i := range g.Calls {
			if call := &g.Calls[i]; !call.Cold && call.Outcome != flow.Inlined && g.Runs(call.Scope) {
				if a, ok := f.callAllocation(call, pick); ok && !yield(a) {
					return
				}
			}
		}
	}
}

func (f *Function) siteAllocation(site *flow.Site) (Allocation, bool) {
	g := f.Graph
	a := Allocation{When: site.When, Site: site}
	a.Alloc = flow.Alloc{Kind: site.Kind, Sure: g.Allocates(site) == Yes, Generic: site.Generic, Chain: g.Chain(site.Scope)}
	if g.Escapes(site.Cell) != Yes {
		a.Generic = 0
	}
	via := g.Via(site.Scope)
	if via == nil {
		a.Node = site.Source.Node
		return a, true
	}
	a.Node, a.Callee = via.Node, via.Target
	return a, f.instantiate(&a)
}

func (f *Function) callAllocation(call *flow.Call, pick func(*flow.Func) *flow.Alloc) (Allocation, bool) {
	a := Allocation{When: call.When, Node: call.Node, Callee: call.Target, Inner: call.Target}
	chain := f.Graph.Chain(call.Scope)
	if via := f.Graph.Via(call.Scope); via != nil {
		a.Callee = via.Target
	}
	if call.Outcome != flow.Direct {
		a.Inner, a.Alloc = nil, flow.Alloc{Kind: flow.Dynamic, Label: "a func value", Chain: chain}
		if len(chain) == 0 {
			a.Label = f.model.CalleeName(call.Node)
		} else if call.Method != "" {
			a.Label = "the interface method " + unqualified(call.Method)
		}
		return a, true
	}
	if call.Target == nil || pick(call.Target) == nil {
		return a, false
	}
	a.Alloc = *pick(call.Target)
	a.Chain = append(append(chain, call.Target.Name), a.Chain...)
	return a, f.instantiate(&a)
}

// instantiate decides a box of a callee's type parameter by the call's type argument. It reports
// whether the allocation remains.
func (f *Function) instantiate(a *Allocation) bool {
	index := a.Generic - 1
	a.Generic = 0
	call, ok := a.Node.(*ast.CallExpr)
	if index < 0 || len(a.Chain) != 1 || !ok {
		return true
	}
	args := f.model.typeArguments(call)
	if index >= args.Len() {
		return true
	}
	boxing := f.model.Layout.Boxing(args.At(index))
	a.Sure = boxing != target.ByTypeArgument
	return boxing != target.Never && !is.Interface(args.At(index))
}

func (m *Model) typeArguments(call *ast.CallExpr) *types.TypeList {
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

func (f *Function) isOverhead(c Allocation) bool {
	if c.Kind > flow.Box || !c.Sure && c.Generic == 0 {
		return false
	}
	return c.Kind != flow.Variable || c.Site == nil || !f.Graph.Cause(c.Site.Cell).Keeps()
}

func (m *Model) summarize(f *Function) {
	keep := func(c Allocation) *flow.Alloc {
		if c.Site != nil {
			c.Label = m.Label(c.Site)
		}
		c.Chain = c.Chain[:min(len(c.Chain), chainLimit)]
		return &c.Alloc
	}
	for a := range f.Inventory() {
		// A branch of a callee may be one that a caller's arguments never take.
		if a.Sure = a.Sure && a.Always; f.summary.First == nil || a.Sure {
			f.summary.First = keep(a)
		}
		if a.Sure {
			break
		}
	}
	if !f.summary.Workspace {
		return
	}
	for a := range f.Overheads() {
		if a.Always {
			f.summary.Overhead = keep(a)
			break
		}
	}
}
