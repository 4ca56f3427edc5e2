package flow

import "github.com/perflint/perflint/internal/code/model/target"

// A TypeArg is what decides whether generic code allocates to box a value of its type parameter.
type TypeArg struct {
	Boxing target.Boxing
	Param  int // if Boxing is ByTypeArgument, 1 + the index of the caller's type parameter that it is, or 0
}

// TypeArgument returns what call gives its callee for a type parameter, counted from 1. A Param in
// the answer is one of the function being linked.
func (g *Graph) TypeArgument(call *Call, param int) TypeArg {
	if param > len(call.TypeArgs) {
		return TypeArg{Boxing: target.ByTypeArgument}
	}
	if arg := call.TypeArgs[param-1]; arg.Param == 0 {
		return arg
	}
	return g.TypeParameter(call.Scope, call.TypeArgs[param-1].Param)
}

// TypeParameter is TypeArgument for a type parameter of the function whose code a scope holds.
func (g *Graph) TypeParameter(scope ScopeID, param int) TypeArg {
	for ; scope != 0; scope = g.Scopes[scope].Parent {
		if s := &g.Scopes[scope]; s.copyOf != nil {
			return g.TypeArgument(&g.Calls[s.callers[0]], param)
		}
	}
	return TypeArg{target.ByTypeArgument, param}
}
