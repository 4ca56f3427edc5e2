package lower

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

func (l *lowerer) composite(e *ast.CompositeLit) flow.Operand {
	t, elidedAddress := typed.Pointee(l.Info.TypeOf(e))
	var value flow.Operand
	switch core := typed.Core(t).(type) {
	case *types.Struct:
		value = l.aggregate(e, func(i int, key ast.Expr) types.Type {
			if key != nil {
				return l.Info.TypeOf(key)
			}
			return core.Field(i).Type()
		})
	case *types.Array:
		value = l.aggregate(e, func(int, ast.Expr) types.Type { return core.Elem() })
	case *types.Slice:
		elements := l.aggregate(e, func(int, ast.Expr) types.Type { return core.Elem() })
		var site *flow.Site
		if value, site = l.object(flow.Literal, e, t, elements); len(e.Elts) == 0 {
			site.OnHeap = flow.No
		}
	case *types.Map:
		for _, element := range e.Elts {
			pair := element.(*ast.KeyValueExpr)
			l.Flow(flow.Heap, l.valueAs(pair.Key, core.Key(), e), step(flow.StoredInMap, e))
			l.Flow(flow.Heap, l.valueAs(pair.Value, core.Elem(), e), step(flow.StoredInMap, e))
		}
		var site *flow.Site
		if value, site = l.object(flow.Literal, e, t); len(e.Elts) > stackMapEntries {
			site.OnStack = flow.Yes
		}
	}
	if elidedAddress {
		return l.newObject(e, t, value)
	}
	return value
}

// stackMapEntries is how many entries a map that does not escape holds without allocating.
const stackMapEntries = 8

// aggregate evaluates the elements of a struct, array or slice literal into one value.
func (l *lowerer) aggregate(e *ast.CompositeLit, typeOf func(i int, key ast.Expr) types.Type) flow.Operand {
	var parts []flow.Operand
	static := true
	t, _ := typed.Pointee(l.Info.TypeOf(e))
	fields, _ := typed.Core(t).(*types.Struct)
	for i, element := range e.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		static = static && l.isStatic(element)
		part := l.valueAs(element, typeOf(i, key), e)
		if fields != nil {
			l.rememberField(fields, i, key, part.Value)
		}
		if part.Cell != flow.None {
			parts = append(parts, part)
		}
	}
	value := l.join(e, parts...)
	if static {
		value.Value.Kind = flow.Constant
	}
	return value
}

// isStatic reports whether e is a constant, nil, or a struct or array literal of those.
func (l *lowerer) isStatic(e ast.Expr) bool {
	tv := l.Info.Types[e]
	lit, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok {
		return tv.Value != nil || tv.IsNil()
	}
	if _, ok := typed.Core(tv.Type).(*types.Struct); !ok && !is.Array(typed.Core(tv.Type)) {
		return false
	}
	for _, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		if !l.isStatic(element) {
			return false
		}
	}
	return true
}
