package model

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
)

// A Function is a declared function, or the initializer of package-level variables, with the
// literals inside it.
type Function struct {
	Syntax ast.Node    // *ast.FuncDecl or *ast.ValueSpec
	Object *types.Func // nil for an initializer
	Graph  *flow.Graph // nil if it has no body

	model   *Model
	file    *ast.File
	summary flow.Func
	body    *flow.Body
	priced  bool

	order, low int // 1 + positions on the model's stack, while it is there
	solved     bool
}

// cost returns the cost of inlining f. Within a cycle, the call that closes it is priced as a call.
func (f *Function) cost() int {
	if !f.priced {
		f.priced, f.summary.Cost = true, inline.Never
		if decl, ok := f.Syntax.(*ast.FuncDecl); ok {
			leave := f.model.enter(f)
			f.summary.Cost = f.model.lowerer.Estimator.Func(decl)
			leave()
		}
	}
	return f.summary.Cost
}

// enter blames f for a panic until the function that it returns is called.
func (m *Model) enter(f *Function) (leave func()) {
	previous := m.current
	m.current = f
	return func() { m.current = previous }
}

// prepare offers the body of f to callers that can inline it.
func (f *Function) prepare() {
	if f.cost() <= inline.Budget && !inline.Intrinsic(f.Object) {
		f.summary.Body = f.lowered()
	}
}

func (f *Function) lowered() *flow.Body {
	if f.body == nil {
		leave := f.model.enter(f)
		switch syntax := f.Syntax.(type) {
		case *ast.FuncDecl:
			f.body = f.model.lowerer.Function(syntax, f.file)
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
	if decl, ok := f.Syntax.(*ast.FuncDecl); ok && decl.Body == nil {
		m.summarizeExternal(f, decl)
		return
	}
	leave := m.enter(f)
	m.stack = append(m.stack, f)
	f.order, f.low = len(m.stack), len(m.stack)
	f.Graph = flow.Link(f.lowered(), m.Toolchain.AssignedFuncs)
	for i := range f.Graph.Calls {
		if call := &f.Graph.Calls[i]; call.Outcome == flow.Direct {
			if callee := m.owners[call.Target]; callee != nil {
				if m.solve(callee); !callee.solved {
					f.low = min(f.low, callee.low)
				}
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
	members := make([]flow.Member, len(group))
	for i, f := range group {
		members[i], f.solved = flow.Member{Func: &f.summary, Graph: f.Graph}, true
	}
	flow.Solve(members)
	// An allocation spreads from callee to caller, who comes earlier in the group except along cycles.
	for spreading := true; spreading; {
		spreading = false
		for _, f := range slices.Backward(group) {
			if f.summary.First == nil {
				m.summarize(f)
				spreading = spreading || f.summary.First != nil && len(group) > 1
			}
		}
	}
}

// summarizeExternal describes a function that is written in assembly or linked from elsewhere.
func (m *Model) summarizeExternal(f *Function, decl *ast.FuncDecl) {
	f.solved = true
	to := flow.Heap
	if inline.HasPragma(decl, "noescape") {
		to = flow.Written
	}
	sig := f.Object.Signature()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	for i, param := range params {
		if m.Layout.Shape(param.Type()).Pointers {
			f.summary.Leaks = append(f.summary.Leaks, flow.Leak{Param: i, To: to})
		}
	}
	// What returns no pointer has no reason to allocate, beyond the runtime's own housekeeping.
	for result := range sig.Results().Variables() {
		if m.Layout.Shape(result.Type()).Pointers && !inline.Intrinsic(f.Object) {
			f.summary.First = &flow.Alloc{Kind: flow.Dynamic, Label: f.summary.Name}
		}
	}
}
