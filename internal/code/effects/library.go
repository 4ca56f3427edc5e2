package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Calculates reports whether fn is a standard function that does no more than compute with its arguments.
func Calculates(fn *types.Func) bool {
	_, known := knowledge(fn)
	return known
}

// libraryWrites returns what a call of a function or method of another package can write.
func (x *Index) libraryWrites(fn *types.Func, call *ast.CallExpr) summary {
	k, known := knowledge(fn)
	_, onValue := typed.MethodOf(x.info, call)
	if isMethodExpr := fn.Signature().Recv() != nil && !onValue; !known || isMethodExpr {
		return x.unknownWrites(call)
	}
	var s summary
	switch k {
	case writesArgument:
		s = x.argumentWrites(call)
	case writesReceiver:
		s = sinkWrites(fn.Signature().Recv().Type())
	}
	for i, arg := range call.Args {
		// It can reach the program only through an interface or a func value.
		if parameter := typed.Parameter(x.info, call, i); parameter == nil || canCallBack(parameter) {
			s.add(x.callbackWrites(arg))
		}
	}
	return s
}

func canCallBack(parameter types.Type) bool {
	if list, ok := core(parameter).(*types.Slice); ok {
		parameter = list.Elem()
	}
	return types.IsInterface(parameter) || is.A[*types.Signature](core(parameter))
}

// callbackWrites returns what a standard function can write by calling arg, or its methods.
func (x *Index) callbackWrites(arg ast.Expr) summary {
	t := types.Unalias(x.info.TypeOf(arg))
	list, isList := t.(*types.Slice)
	if is.A[*types.Basic](t) || isList && is.A[*types.Basic](types.Unalias(list.Elem())) {
		return summary{}
	}
	s, visible := x.methodWrites(t, arg.Pos())
	if !visible || !is.A[*types.Basic](t.Underlying()) {
		s.add(sinkWrites(t))
	}
	return s
}

// methodWrites returns what another package can write by calling the methods of a value of type t.
// It fails unless all of them can be seen.
func (x *Index) methodWrites(t types.Type, passed token.Pos) (s summary, visible bool) {
	t, indirect := typed.Pointee(t)
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() != x.pkg || x.MethodsVary(t) {
		return s, false
	}
	for method := range named.Origin().Methods() {
		if method.Exported() && (indirect || !hasPointerReceiver(method)) {
			x.survey.Depend(passed, method)
			s.add(x.summarize(method))
		}
		if len(s.locations) > maxLocations {
			return summary{others: Unseen}, true
		}
	}
	return s, true
}

// sinkWrites returns what the methods of a value of type t, of another package, can write.
func sinkWrites(t types.Type) summary {
	value, _ := typed.Pointee(t)
	switch {
	case is.Named(t, "strings", "Builder"):
		return summary{locations: Pointees(value)}
	case is.Named(t, "bytes", "Buffer"):
		octet := types.Typ[types.Byte] // the program may have supplied the buffer's memory
		return summary{locations: append(Pointees(value), location{typ: octet, within: octet, element: true})}
	case is.Named(t, "time", "Time"), is.Named(t, "time", "Duration"):
		return summary{}
	}
	return summary{others: Unseen}
}
