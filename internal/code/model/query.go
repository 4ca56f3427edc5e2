package model

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
)

// An Answer is a prediction. Passes stay silent on Unknown.
type Answer = flow.Answer

// The answers, in order of certainty that a cost is paid.
const (
	No      = flow.No
	Unknown = flow.Unknown
	Yes     = flow.Yes
)

// An index finds the sites of a package by syntax.
type index struct {
	nodes map[ast.Node]located
	vars  map[*types.Var]located
	dead  []Span // sorted and disjoint once built
}

type located struct {
	*Function
	site *flow.Site
}

func (x *index) build(functions []*Function) {
	x.nodes, x.vars = map[ast.Node]located{}, map[*types.Var]located{}
	for _, f := range functions {
		if f.Graph == nil {
			continue
		}
		sites := f.Graph.OwnSites()
		for i := range sites {
			switch site := &sites[i]; site.Kind {
			case flow.Variable:
				x.vars[site.Source.Var] = located{f, site}
			case flow.Literal, flow.Closure, flow.MethodValue, flow.Text:
				x.nodes[site.Source.Node] = located{f, site}
			}
		}
	}
	slices.SortFunc(x.dead, func(a, b Span) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(b.To, a.To)) })
	var end token.Pos
	x.dead = slices.DeleteFunc(x.dead, func(s Span) bool {
		nested := s.To <= end
		end = max(end, s.To)
		return nested
	})
}

// Functions returns the functions and the initializers in source order.
func (m *Model) Functions() []*Function { return m.functions }

// Declared returns the function of this package that a summary describes, or nil.
func (m *Model) Declared(summary *flow.Func) *Function {
	if summary != nil {
		m.survey.Need(summary.Object)
	}
	return m.owners[summary]
}

// Function returns the function of this package that fn names, or nil.
func (m *Model) Function(fn *types.Func) *Function {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.Declared(m.summary(fn))
}

// Escapes reports whether the storage that e creates is on the heap. The expression is a slice or
// map literal, &T{...}, new, make, a func literal, a string conversion or a concatenation.
func (m *Model) Escapes(e ast.Expr) Answer {
	if at, ok := m.index.nodes[ast.Unparen(e)]; ok {
		return at.Graph.Escapes(at.site.Cell)
	}
	return Unknown
}

// Outlives reports whether a pointer to the storage that e creates can survive the iteration, or
// else the call, that created it. Unlike Escapes, it disregards size.
func (m *Model) Outlives(e ast.Expr) Answer {
	if at, ok := m.index.nodes[ast.Unparen(e)]; ok {
		return at.withoutSizeLimits().Escapes(at.site.Cell)
	}
	return Unknown
}

// VarEscapes reports whether the local variable or parameter v is moved to the heap.
func (m *Model) VarEscapes(v *types.Var) Answer {
	if at, ok := m.index.vars[v]; ok {
		return at.Graph.Escapes(at.site.Cell)
	}
	return No
}

// SharesBytes reports whether the compiler lets the conversion []byte(s) use the string's memory.
func (m *Model) SharesBytes(conversion ast.Expr) Answer {
	at, ok := m.index.nodes[ast.Unparen(conversion)]
	switch {
	case !ok || at.Graph.Escapes(at.site.Cell) == Unknown:
		return Unknown
	case at.Graph.Written(at.site.Cell):
		return No
	}
	return Yes
}

// Retains reports whether fn lets the pointer in an argument reach the heap or a result.
// The receiver, if any, is parameter 0.
func (m *Model) Retains(fn *types.Func, param int) Answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.summary(fn).Retains(param)
}

// Keeps reports whether f lets the pointer in a parameter reach the heap, and why. The receiver, if any, is
// parameter 0.
func (f *Function) Keeps(param int) (Answer, Reason) {
	answer := f.summary.Keeps(param)
	if answer != Yes {
		return answer, Reason{}
	}
	return Yes, f.Explain(f.Graph.Scopes[0].Params[param])
}

// OnlyReturns reports whether fn lets the pointer in an argument reach a result, and nothing else.
func (m *Model) OnlyReturns(fn *types.Func, param int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.summary(fn).OnlyReturns(param)
}

// Editable reports whether fn belongs to the user's own code.
func (m *Model) Editable(fn *types.Func) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return fn.Pkg() == m.pass.Pkg || m.summary(fn).Workspace
}

// Inlinable reports whether calls of fn are inlined.
func (m *Model) Inlinable(fn *types.Func) bool { return m.InliningCost(fn) <= inline.Budget }

// InliningCost estimates the size of fn in the compiler's units, or is inline.Never.
func (m *Model) InliningCost(fn *types.Func) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.summary(fn).Cost
}

// Dead reports whether the compiler discards n, as it does under a constant false condition.
func (m *Model) Dead(n ast.Node) bool {
	i, found := slices.BinarySearchFunc(m.index.dead, n.Pos(), func(s Span, pos token.Pos) int { return cmp.Compare(s.From, pos) })
	return found || i > 0 && n.Pos() < m.index.dead[i-1].To
}

// Sizeof returns the size of t on the target. It fails if that depends on a type parameter.
func (m *Model) Sizeof(t types.Type) (size int64, ok bool) {
	shape := m.Layout.Shape(t)
	return shape.Size, !shape.Generic
}

// DropsRangeCopies reports whether the toolchain drops the copy of a range variable whose fields
// are all read before any store or call.
func (m *Model) DropsRangeCopies() bool { return m.Toolchain.DropsRangeCopies }

// WithoutColdPaths returns the graph of f as it would be solved if its cold paths were deleted.
func (f *Function) WithoutColdPaths() *flow.Graph {
	return f.without(flow.ColdPaths, func(s flow.Step) bool { return s.Node != nil && f.model.paths.At(s.Node.Pos()).Cold })
}

// withoutSizeLimits returns the graph of f as it would be solved if stacks had room for anything.
func (f *Function) withoutSizeLimits() *flow.Graph {
	return f.without(flow.SizeLimits, func(s flow.Step) bool { return s.Move == flow.TooLarge })
}

// WithoutUnknownCallees returns the graph of f as it would be solved if interface methods and func
// values kept no argument.
func (f *Function) WithoutUnknownCallees() *flow.Graph {
	return f.without(flow.UnknownCallees, func(s flow.Step) bool { return s.Move == flow.PassedIndirect || s.Move == flow.PassedToIO })
}

// OnlyPassedToIO reports whether a site is on the heap only because it reaches the Read or Write
// method of an interface, at once or through callees. Package io forbids those to retain it.
func (f *Function) OnlyPassedToIO(site *flow.Site) bool {
	return f.Graph.Escapes(site.Cell) == Yes && f.Graph.WithoutIO().Escapes(site.Cell) == No
}

func (f *Function) without(name flow.Omission, skip func(flow.Step) bool) *flow.Graph {
	f.model.mu.Lock()
	defer f.model.mu.Unlock()
	return f.Graph.Without(name, skip)
}
