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

// A Cost is an allocation that a function may pay, itself or in a callee.
type Cost struct {
	flow.Alloc
	flow.Place
	Node ast.Node // in the function's own source: the site, or the call that leads to it

	Site   *flow.Site // set if it is in the function or inlined into it
	Callee *flow.Func // the outermost function of Chain
	Inner  *flow.Func // the function that is really called, if Site is nil
}

// chainLimit is how many calls a summary keeps of the way to an allocation.
const chainLimit = 6

// Costs visits what a call of f may allocate outside cold paths. A callee that is not inlined is
// represented by its allocation that pick chooses, if any.
func (f *Function) Costs(pick func(*flow.Func) *flow.Alloc) iter.Seq[Cost] {
	return func(yield func(Cost) bool) {
		g := f.Graph
		for i := range g.Sites {
			if site := &g.Sites[i]; !site.Cold && g.Allocates(site) != No && g.Runs(site.Scope) {
				if cost, ok := f.siteCost(site); ok && !yield(cost) {
					return
				}
			}
		}
		for i := range g.Calls {
			if call := &g.Calls[i]; !call.Cold && call.Outcome != flow.Inlined && g.Runs(call.Scope) {
				if cost, ok := f.callCost(call, pick); ok && !yield(cost) {
					return
				}
			}
		}
	}
}

func (f *Function) siteCost(site *flow.Site) (Cost, bool) {
	g := f.Graph
	cost := Cost{Place: site.Place, Site: site}
	cost.Alloc = flow.Alloc{Kind: site.Kind, Sure: g.Allocates(site) == Yes, Generic: site.Generic, Chain: g.Chain(site.Scope)}
	if g.Escapes(site.Cell) != Yes {
		cost.Generic = 0
	}
	via := g.Via(site.Scope)
	if via == nil {
		cost.Node = site.Source.Node
		return cost, true
	}
	cost.Node, cost.Callee = via.Node, via.Target
	return cost, f.instantiate(&cost)
}

func (f *Function) callCost(call *flow.Call, pick func(*flow.Func) *flow.Alloc) (Cost, bool) {
	cost := Cost{Place: call.Place, Node: call.Node, Callee: call.Target, Inner: call.Target}
	chain := f.Graph.Chain(call.Scope)
	if via := f.Graph.Via(call.Scope); via != nil {
		cost.Callee = via.Target
	}
	if call.Outcome != flow.Direct {
		cost.Inner, cost.Alloc = nil, flow.Alloc{Kind: flow.Dynamic, Label: "a func value", Chain: chain}
		if len(chain) == 0 {
			cost.Label = f.model.CalleeName(call.Node)
		} else if call.Method != "" {
			cost.Label = "the interface method " + unqualified(call.Method)
		}
		return cost, true
	}
	if call.Target == nil || pick(call.Target) == nil {
		return cost, false
	}
	cost.Alloc = *pick(call.Target)
	cost.Chain = append(append(chain, call.Target.Name), cost.Chain...)
	return cost, f.instantiate(&cost)
}

// instantiate decides a box of a callee's type parameter by the call's type argument. It reports
// whether the cost remains.
func (f *Function) instantiate(cost *Cost) bool {
	index := cost.Generic - 1
	cost.Generic = 0
	call, ok := cost.Node.(*ast.CallExpr)
	if index < 0 || len(cost.Chain) != 1 || !ok {
		return true
	}
	args := f.model.typeArguments(call)
	if index >= args.Len() {
		return true
	}
	boxing := f.model.Layout.Boxing(args.At(index))
	cost.Sure = boxing != target.ByTypeArgument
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

// First picks any allocation of a callee.
func First(f *flow.Func) *flow.Alloc { return f.First }

// Toll picks the closure, variable or box that every normal call of a workspace function allocates.
func Toll(f *flow.Func) *flow.Alloc {
	if !f.Workspace {
		return nil
	}
	return f.Toll
}

// IsToll reports whether a cost is sure, and is paid for an abstraction and not for an object that
// the program asks for.
func (f *Function) IsToll(c Cost) bool {
	if c.Kind > flow.Box || !c.Sure && c.Generic == 0 {
		return false
	}
	return c.Kind != flow.Variable || c.Site == nil || !f.Graph.Cause(c.Site.Cell).Keeps()
}

func (m *Model) summarizeCosts(f *Function) {
	keep := func(c Cost) *flow.Alloc {
		if c.Site != nil {
			c.Label = m.Label(c.Site)
		}
		c.Chain = c.Chain[:min(len(c.Chain), chainLimit)]
		return &c.Alloc
	}
	for cost := range f.Costs(First) {
		// A branch of a callee may be one that a caller's arguments never take.
		if cost.Sure = cost.Sure && cost.Always; f.summary.First == nil || cost.Sure {
			f.summary.First = keep(cost)
		}
		if cost.Sure {
			break
		}
	}
	if !f.summary.Workspace {
		return
	}
	for cost := range f.Costs(Toll) {
		if cost.Always && f.IsToll(cost) {
			f.summary.Toll = keep(cost)
			break
		}
	}
}
