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
		value = l.array(flow.Literal, e, t, l.length(e), elements)
	case *types.Map:
		for _, element := range e.Elts {
			pair := element.(*ast.KeyValueExpr)
			l.Flow(flow.Heap, l.valueAs(pair.Key, core.Key(), e), step(flow.StoredInMap, e))
			l.Flow(flow.Heap, l.valueAs(pair.Value, core.Elem(), e), step(flow.StoredInMap, e))
		}
		var site *flow.Site
		value, site = l.object(flow.Literal, e, t)
		indirect := max(l.Layout.Shape(core.Key()).Size, l.Layout.Shape(core.Elem()).Size) > maxMapSlot
		if len(e.Elts) > stackMapEntries || len(e.Elts) > 0 && indirect {
			site.OnStack = flow.Yes
		}
	}
	if elidedAddress {
		return l.newObject(e, t, value)
	}
	return value
}

const (
	stackMapEntries = 8   // how many entries a map that does not escape holds without allocating
	maxMapSlot      = 128 // a map allocates each key or value that is larger
)

// array creates the array of a slice of type t that holds parts.
func (l *lowerer) array(kind flow.Kind, node ast.Node, t types.Type, length int64, parts ...flow.Operand) flow.Operand {
	pointer, site := l.object(kind, node, t, parts...)
	if site.Source.Length = length; length == 0 {
		site.OnHeap = flow.No
	}
	l.limitLength(site, l.Layout.Shape(typed.Core(t).(*types.Slice).Elem()), length)
	return pointer
}

// length returns that of a slice literal.
func (l *lowerer) length(e *ast.CompositeLit) int64 {
	var length, next int64
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			next, _ = typed.Integer(l.Info, pair.Key)
		}
		next++
		length = max(length, next)
	}
	return length
}

// aggregate evaluates the elements of a struct, array or slice literal into one value.
func (l *lowerer) aggregate(e *ast.CompositeLit, typeOf func(i int, key ast.Expr) types.Type) flow.Operand {
	var parts []flow.Operand
	t, _ := typed.Pointee(l.Info.TypeOf(e))
	fields, _ := typed.Core(t).(*types.Struct)
	for i, element := range e.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		part := l.valueAs(element, typeOf(i, key), e)
		if fields != nil {
			l.rememberField(fields, i, key, part.Value)
		}
		if part.Cell != flow.None {
			parts = append(parts, part)
		}
	}
	value := l.join(e, parts...)
	if l.isStatic(e) {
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
	if len(lit.Elts) > 0 && typed.Holds(tv.Type, is.Interface) {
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
