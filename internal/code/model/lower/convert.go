package lower

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// convert assigns the value of e to a type, which boxes it if that is an interface.
func (l *lowerer) convert(value flow.Operand, e ast.Expr, from, to types.Type, owner ast.Node) flow.Operand {
	toInterface := to != nil && is.Interface(to)
	if !toInterface || is.Interface(from) || is.Kind(typed.Core(from), types.UntypedNil) {
		return value
	}
	from = types.Default(from)
	dynamic := l.dynamicType(from, to)
	if l.Layout.Direct(from) {
		value.Value = dynamic
		return value
	}
	boxing := l.Layout.Boxing(from)
	if value.Cell == flow.None && (boxing == target.Never || value.Value.Kind == flow.Constant) {
		return flow.Operand{Value: dynamic}
	}
	pointer, site := l.object(flow.Box, e, from, value)
	site.Boxed, site.Source.Owner = value.Value, owner
	switch {
	case boxing == target.Never:
		site.OnHeap = flow.No
	case boxing == target.ByTypeArgument:
		site.OnHeap, site.Condition, site.Generic = flow.Unknown, flow.TypeArgument, l.typeParameter(from)
		if l.Layout.Shape(from).Bound > target.MaxStackBox {
			site.OnStack = flow.Unknown
		}
	case boxing == target.UnlessSmall:
		site.Condition = flow.NotSmall
	case l.Layout.Shape(from).Size > target.MaxStackBox:
		site.OnStack = flow.Yes
	}
	pointer.Value = dynamic
	return pointer
}

// typeParameter returns 1 + the index of t among the function's type parameters, or 0.
func (l *lowerer) typeParameter(t types.Type) int {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok && param.Index() < l.typeParams.Len() && l.typeParams.At(param.Index()) == param {
		return 1 + param.Index()
	}
	return 0
}

// unbox returns the value of type t in an interface.
func (l *lowerer) unbox(value flow.Operand, t types.Type) flow.Operand {
	switch {
	case is.Interface(t):
		return value
	case l.Layout.Direct(t):
		return value.Deref(0)
	}
	return value.Deref(1)
}

// dynamicType returns the value of an interface that holds a t. The compiler does not devirtualize
// generic types within generic code.
func (l *lowerer) dynamicType(t, iface types.Type) flow.Value {
	if is.Generic(t) || is.Generic(iface) {
		return flow.Value{Kind: flow.Instance}
	}
	methods := iface.Underlying().(*types.Interface)
	return flow.Value{Kind: flow.Typed, Type: &flow.Concrete{
		Name:   l.typeName(t),
		Method: func(name string) (flow.Method, bool) { return l.method(t, name) },
		Listed: func() (names []string) {
			for method := range methods.Methods() {
				names = append(names, method.Id())
			}
			return names
		},
	}}
}

func (p *Package) typeName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		if named, ok := types.Unalias(pointer.Elem()).(*types.Named); ok {
			return "*" + p.typeName(named)
		}
	}
	t = types.Unalias(t)
	name, ok := p.typeNames[t]
	if !ok {
		if p.typeNames == nil {
			p.typeNames = map[types.Type]string{}
		}
		name = t.String()
		p.typeNames[t] = name
	}
	return name
}

// method finds a method by its types.Func.Id.
func (p *Package) method(t types.Type, id string) (flow.Method, bool) {
	for selection := range p.methodSets.MethodSet(t).Methods() {
		method := selection.Obj().(*types.Func)
		if method.Id() != id {
			continue
		}
		path, adjust := target.Receiver(t, method, selection.Index())
		if types.IsInterface(path.Type) {
			return flow.Method{}, true
		}
		derefs := path.Derefs + adjust
		if !p.Layout.Direct(t) {
			derefs++
		}
		return flow.Method{Func: p.Func(method), Derefs: derefs}, true
	}
	return flow.Method{}, false
}

// conversion evaluates T(x).
func (l *lowerer) conversion(e *ast.CallExpr) flow.Operand {
	x := e.Args[0]
	from, to := l.Info.TypeOf(x), l.Info.TypeOf(e)
	if is.Kind(typed.Core(to), types.UnsafePointer) && is.Kind(typed.Core(from), types.Uintptr) {
		return l.hiddenPointer(x)
	}
	value := l.value(x)
	switch {
	case convertsText(from, to):
		return l.textConversion(e, value)
	case isSlice(typed.Core(from)) && is.Array(typed.Core(to)):
		return value.Deref(1)
	case is.Basic(typed.Core(to), types.IsNumeric) && !types.Identical(typed.Core(from), typed.Core(to)):
		return l.integer(e) // the compiler computes it, even from a variable that holds a constant
	case value.Value.Kind == flow.Alias && (is.Struct(to) || is.Array(to)):
		return value.Deref(0) // only the variable itself is read-only data
	}
	return l.convert(value, x, from, to, e)
}

// hiddenPointer evaluates arithmetic on a uintptr for the pointers that were converted into it.
func (l *lowerer) hiddenPointer(e ast.Expr) flow.Operand {
	switch x := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if l.Info.Types[x.Fun].IsType() && is.Kind(typed.Core(l.Info.TypeOf(x.Args[0])), types.UnsafePointer) {
			return l.expr(x.Args[0]).Deref(0)
		}
	case *ast.BinaryExpr:
		return l.join(e, l.hiddenPointer(x.X), l.hiddenPointer(x.Y))
	}
	l.expr(e)
	return flow.Operand{}
}
