package model

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
)

// A rewrite that needs something to be on the heap already must know that of every copy of the
// function. A caller that inlines it may drop its result, or know the callee behind an interface.

// AlwaysEscapes is like Escapes, but holds also in the callers that inline the function.
func (m *Model) AlwaysEscapes(e ast.Expr) bool {
	at, ok := m.index.nodes[ast.Unparen(e)]
	return ok && at.Function.AlwaysEscapes(at.site)
}

// VarAlwaysEscapes is AlwaysEscapes for a local variable.
func (m *Model) VarAlwaysEscapes(v *types.Var) bool {
	at, ok := m.index.vars[v]
	return ok && at.Function.AlwaysEscapes(at.site)
}

// AlwaysEscapes reports whether a site is on the heap, also in the callers that inline f.
func (f *Function) AlwaysEscapes(site *flow.Site) bool {
	return f.Graph.Escapes(site.Cell) == Yes && !f.model.upToCaller(f.Object, f.Graph.Cause(site.Cell))
}

// AlwaysLeaks reports whether every call of fn sends to the heap what lies so many dereferences
// behind an argument. The receiver, if any, is parameter 0.
func (m *Model) AlwaysLeaks(fn *types.Func, param, derefs int) bool {
	m.mu.Lock()
	leaks := m.summary(fn).Leaks
	m.mu.Unlock()
	return slices.ContainsFunc(leaks, func(leak flow.Leak) bool {
		return leak.Param == param && leak.To == flow.Heap && int(leak.Derefs) <= derefs && !m.upToCaller(fn, leak.Move)
	})
}

// ReachesResult reports whether a result of fn may refer to anything behind an argument.
func (m *Model) ReachesResult(fn *types.Func, param int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	summary := m.summary(fn)
	return summary.Vague || slices.ContainsFunc(summary.Leaks, func(leak flow.Leak) bool { return leak.Param == param && leak.IsResult() })
}

// upToCaller reports whether inlining fn, which may be nil, can undo an escape by move.
func (m *Model) upToCaller(fn *types.Func, move flow.Move) bool {
	isOpen := move == flow.Returned || move == flow.PassedIndirect || move == flow.PassedToIO
	return isOpen && fn != nil && m.Inlinable(fn)
}
