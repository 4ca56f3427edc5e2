package alloc

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A pool saves nothing once its objects no longer go back. So that the guard can see this, the notes on
// calls say which reach a sync.Pool, and whose result is put into one.
//
//	e := getEncoder()   // Recycled
//	defer putEncoder(e) // Puts

// poolUse returns what a call does with a pool on its way to an allocation.
func poolUse(a model.Allocation) finding.PoolUse {
	switch {
	case slices.Contains(a.Chain, "sync.Pool.Put"):
		return finding.Puts
	case slices.Contains(a.Chain, "sync.Pool.Get"):
		return finding.Gets
	}
	return finding.NoPool
}

// markRecycled finds the calls whose results the function puts into a pool, given its notes by their calls.
func (n *noter) markRecycled(calls map[ast.Node]check.Cost) {
	for node, put := range calls {
		call, ok := node.(*ast.CallExpr)
		if !ok || put.Alloc.Pool != finding.Puts {
			continue
		}
		operands := call.Args
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && len(operands) == 0 {
			operands = []ast.Expr{method.X}
		}
		for _, operand := range operands {
			if source, ok := calls[n.sourceOf(n.Effects.Var(operand))]; ok && source.Alloc.Pool != finding.Puts {
				source.Alloc.Pool = finding.Recycled
			}
		}
	}
}

// sourceOf returns the expression that declares v, which may be nil, without a type assertion.
func (n *noter) sourceOf(v *types.Var) ast.Node {
	if v == nil || v.Kind() != types.LocalVar {
		return nil
	}
	value, _ := n.Effects.Initializer(v)
	if assertion, ok := ast.Unparen(value).(*ast.TypeAssertExpr); ok {
		value = assertion.X
	}
	return ast.Unparen(value)
}
