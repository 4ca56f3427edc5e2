package model

import (
	"fmt"
	"go/ast"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
)

// NotInlined says why the compiler does not inline an own call of a declared function. It returns ""
// if it does, and for any other call. For a callee in this package it reads the body.
func (f *Function) NotInlined(call *flow.Call) string {
	callee := call.Target
	if call.Outcome != flow.Direct || callee == nil || call.Unmade {
		return ""
	}
	if callee.Object != nil && inline.Intrinsic(callee.Object) {
		return ""
	}
	switch cost, obstacle := f.model.fullCost(callee); {
	case obstacle != inline.Unobstructed:
		return obstacle.String()
	case cost == inline.Never && f.model.owners[callee] == nil:
		return fmt.Sprintf("its cost is over %d, and the budget is %d", inline.SummaryLimit, inline.Budget)
	case cost == inline.Never:
		return fmt.Sprintf("its cost is over %d, and the budget is %d", inline.Never-1, inline.Budget)
	case cost > inline.Budget:
		return fmt.Sprintf("its cost is %d, and the budget is %d", cost, inline.Budget)
	case f.Graph.Restricted(call):
		return "the call is in a func literal that inlining has copied"
	case call.NoInline:
		return "the call is made by go or defer, or through a variable"
	case cost > inline.BigCallerBudget && f.Graph.BigCaller(call):
		return fmt.Sprintf("its cost is %d, and the budget is %d in a caller this large", cost, inline.BigCallerBudget)
	}
	return ""
}

// fullCost returns the cost of inlining a function, past the summary's limit if its source is at hand.
func (m *Model) fullCost(summary *flow.Func) (int, inline.Obstacle) {
	f := m.owners[summary]
	if f == nil || summary.Cost != inline.Never || summary.Obstacle != inline.Unobstructed {
		return summary.Cost, summary.Obstacle
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if f.fullCost == 0 {
		f.fullCost, f.obstacle = m.lowerer.Estimator.Func(f.Syntax.(*ast.FuncDecl), inline.Never-1)
	}
	return f.fullCost, f.obstacle
}

// OnceInlined returns f as it is in a caller that inlines it, and what it allocates only there. The
// compiler does not optimize the copies of its func literals, so more may be on the heap.
func (f *Function) OnceInlined() (copied *Function, extra []Allocation) {
	if copied = f.copied(); copied == nil {
		return nil, nil
	}
	type key struct {
		node   ast.Node
		own    bool
		ending flow.Ending
	}
	known := map[key]bool{}
	for a := range f.Inventory() {
		known[key{a.Node, a.Call == nil, a.Ending}] = true
	}
	for a := range copied.Inventory() {
		if !known[key{a.Node, a.Call == nil, a.Ending}] {
			extra = append(extra, a)
		}
	}
	return copied, extra
}

// copied returns f as it is in a caller that inlines it, or nil if that is no different.
func (f *Function) copied() *Function {
	if f.Object == nil || f.summary.Cost > inline.Budget || len(f.body.Scopes) == 1 {
		return nil
	}
	f.model.mu.Lock()
	defer f.model.mu.Unlock()
	g := flow.LinkCopy(f.body, f.model.Toolchain.AssignedFuncs)
	if g == nil {
		return nil
	}
	flow.Solve([]flow.Member{{Func: new(flow.Func), Graph: g}})
	g.NoteCallbacks()
	return &Function{Syntax: f.Syntax, Object: f.Object, Graph: g, model: f.model}
}

// Estimate returns what measure finds with the estimator of the package.
func (m *Model) Estimate(measure func(*inline.Estimator) int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return measure(m.lowerer.Estimator)
}
