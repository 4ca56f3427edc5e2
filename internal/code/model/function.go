package model

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/model/live"
	"github.com/perflint/perflint/internal/code/survey"
)

// A Function is a declared function, or the initializer of package-level variables, with the
// literals inside it.
type Function struct {
	Syntax ast.Node    // *ast.FuncDecl or *ast.ValueSpec
	Object *types.Func // nil for an initializer
	Graph  *flow.Graph // nil if it has no body

	model   *Model
	file    *ast.File
	loaded  *survey.Loaded // in a dependency whose bodies are loaded on demand, until it is solved
	index   int            // in source order
	summary flow.Func
	body    *flow.Body
	priced  bool
	cycle   int         // while it is unsettled, 1 + the first position there that it reaches
	first   *Allocation // that summary.First describes

	fullCost int             // of inlining it, counted on demand
	obstacle inline.Obstacle // that this count has met

	order, low      int // 1 + positions on the model's stack, while it is there
	solved          bool
	dependsOnCaller bool // it can be inlined, and that may change a caller's answers
}

// cost returns the cost of inlining f.
func (f *Function) cost() int {
	if f.priced {
		return f.summary.Cost
	}
	m, start := f.model, len(f.model.unsettled)
	f.priced, f.summary.Cost, f.cycle = true, inline.Never, start+1
	m.unsettled = append(m.unsettled, f)
	if decl, ok := f.Syntax.(*ast.FuncDecl); ok {
		leave := m.enter(f)
		f.summary.Cost, f.summary.Obstacle = m.lowerer.Estimator.Func(decl, inline.SummaryLimit)
		leave()
	}
	if f.cycle == start+1 {
		for _, member := range m.unsettled[start:] {
			member.cycle = 0
		}
		m.unsettled = m.unsettled[:start]
	}
	return f.summary.Cost
}

// costToCaller is the cost of f within that of the function being priced. Functions that call each
// other count those calls as calls, so that the costs do not depend on which is asked for first.
func (f *Function) costToCaller() int {
	cost := f.cost()
	if f.cycle == 0 {
		return cost
	}
	caller := f.model.current
	caller.cycle = min(caller.cycle, f.cycle)
	return inline.Never
}

// enter makes f the function under analysis, which is blamed for a panic, until leave is called.
func (m *Model) enter(f *Function) (leave func()) {
	previous, leaveLoaded := m.current, f.loaded.Enter(m.pass.TypesInfo)
	m.current = f
	return func() {
		m.current = previous
		leaveLoaded()
	}
}

// prepare offers the body of f to callers that can inline it.
func (f *Function) prepare() {
	if f.cost() <= inline.Budget && !inline.Intrinsic(f.Object) {
		leave := f.model.enter(f)
		f.summary.LastResult = f.lastResult()
		body := f.lowered()
		for i := range body.Sites {
			body.Sites[i].Label = f.model.Label(&body.Sites[i])
		}
		f.summary.Body = body
		leave()
	}
}

func (f *Function) lastResult() live.Result {
	results := f.Object.Signature().Results()
	if results.Len() == 0 {
		return live.Varies
	}
	// Only these keep their meaning wherever a caller assigns them.
	last := results.At(results.Len() - 1).Type()
	result := live.LastResult(f.model.pass.TypesInfo, f.Syntax.(*ast.FuncDecl).Body, f.model.lowerer.LastResult)
	switch {
	case result == live.Nil && is.Interface(last), result != live.Nil && is.Basic(last, types.IsBoolean):
		return result
	}
	return live.Varies
}

func (f *Function) lowered() *flow.Body {
	if f.body == nil {
		leave := f.model.enter(f)
		switch syntax := f.Syntax.(type) {
		case *ast.FuncDecl:
			f.body = f.model.lowerer.Function(syntax, f.file)
			f.summary.Holds = f.body.Holds
			if f.summary.Cost <= inline.Budget {
				f.body.Keep()
			}
			if f.loaded != nil {
				f.model.paths.Unload(f.Object)
			}
		case *ast.ValueSpec:
			f.body = f.model.lowerer.Initializer(syntax, f.file)
		}
		leave()
	}
	return f.body
}

// solve solves f after its callees, together with those that call it back (Tarjan's algorithm).
func (m *Model) solve(f *Function) {
	if f.solved || f.order != 0 {
		return
	}
	f.summary.Prepared()
	if decl, ok := f.Syntax.(*ast.FuncDecl); ok && decl.Body == nil {
		m.summarizeExternal(f, decl)
		f.unload()
		return
	}
	leave := m.enter(f)
	m.stack = append(m.stack, f)
	f.order, f.low = len(m.stack), len(m.stack)
	f.Graph = flow.Link(f.lowered(), m.Toolchain.AssignedFuncs)
	if f.Object == nil || f.summary.Cost > inline.Budget {
		f.body.Recycle()
	}
	for needed := range f.Graph.Needs() {
		if callee := m.owners[needed]; callee != nil {
			if m.solve(callee); !callee.solved {
				f.low = min(f.low, callee.low)
			}
		}
	}
	if f.low == f.order {
		m.solveGroup(m.stack[f.order-1:])
		m.stack = m.stack[:f.order-1]
	}
	leave()
}

func (m *Model) solveGroup(group []*Function) {
	// The answers must not depend on which member was asked for first.
	slices.SortFunc(group, func(a, b *Function) int { return cmp.Compare(a.index, b.index) })
	members := make([]flow.Member, len(group))
	for i, f := range group {
		members[i], f.solved = flow.Member{Func: &f.summary, Graph: f.Graph}, true
	}
	flow.Solve(members)
	for _, f := range group {
		if f.loaded == nil {
			f.Graph.Keep()
		}
	}
	m.summarizeGroup(group)
	for _, f := range group {
		f.knowAllocator()
		f.knowSetUp()
		f.dependsOnCaller = f.summary.Body != nil && f.Graph.DependsOnCaller()
		f.unload()
	}
}
