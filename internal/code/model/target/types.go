package target

import (
	"go/ast"
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"
)

// Core returns the underlying type that all values of t have, or t itself if it is a type parameter
// without one.
func Core(t types.Type) types.Type {
	param, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return t.Underlying()
	}
	if core := typeutil.CoreType(param); core != nil {
		return core
	}
	return param
}

// IsInterface reports whether t is an interface type, and not a type parameter.
func IsInterface(t types.Type) bool {
	_, param := types.Unalias(t).(*types.TypeParam)
	return !param && types.IsInterface(t)
}

// Pointee returns what t points to, or t and false if it is no pointer.
func Pointee(t types.Type) (types.Type, bool) {
	if p, ok := Core(t).(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

// IsArray reports whether t is an array.
func IsArray(t types.Type) bool {
	_, ok := Core(t).(*types.Array)
	return ok
}

// IsBasic reports whether t is a basic type with one of the given properties.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	b, ok := Core(t).(*types.Basic)
	return ok && b.Info()&info != 0
}

// IsKind reports whether t is the given basic type, under any name.
func IsKind(t types.Type, kind types.BasicKind) bool {
	b, ok := Core(t).(*types.Basic)
	return ok && b.Kind() == kind
}

// IsGeneric reports whether t is a type parameter, or a named type instantiated with one, or a
// pointer to either.
func IsGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case interface{ Elem() types.Type }:
		return IsGeneric(t.Elem())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if IsGeneric(arg) {
				return true
			}
		}
	}
	return false
}

// A Path leads from a value through embedded fields to a field or to the receiver of a method.
type Path struct {
	Fields int        // selections
	Derefs int8       // pointers followed
	Type   types.Type // at its end
}

// Follow selects the fields of t with the given indices in turn.
func Follow(t types.Type, indices []int) Path {
	path := Path{Fields: len(indices), Type: t}
	for _, i := range indices {
		base, indirect := Pointee(path.Type)
		if indirect {
			path.Derefs++
		}
		path.Type = Core(base).(*types.Struct).Field(i).Type()
	}
	return path
}

// Receiver returns the path from t to the operand of a method, and what the call then does to the
// operand: -1 takes its address and 1 dereferences it.
func Receiver(t types.Type, method *types.Func, indices []int) (path Path, adjust int8) {
	path = Follow(t, indices[:len(indices)-1])
	if types.IsInterface(path.Type) {
		return path, 0
	}
	_, have := Pointee(path.Type)
	_, want := Pointee(method.Signature().Recv().Type())
	switch {
	case want && !have:
		return path, -1
	case have && !want:
		return path, 1
	}
	return path, 0
}

// Uninstantiated returns the operand of a call without its parentheses and type arguments.
func Uninstantiated(info *types.Info, fun ast.Expr) ast.Expr {
	switch e := ast.Unparen(fun).(type) {
	case *ast.IndexListExpr:
		return ast.Unparen(e.X)
	case *ast.IndexExpr:
		if info.Types[e.Index].IsType() {
			return ast.Unparen(e.X)
		}
	}
	return ast.Unparen(fun)
}

// MethodOf returns the selector of a call x.M(...), or false if the call is of anything else.
func MethodOf(info *types.Info, call *ast.CallExpr) (*ast.SelectorExpr, bool) {
	selector, _ := Uninstantiated(info, call.Fun).(*ast.SelectorExpr)
	selection := info.Selections[selector]
	return selector, selection != nil && selection.Kind() == types.MethodVal
}
