// Package typed looks up what syntax and types stand for, where that needs no analysis.
package typed

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
)

// Object returns what e names, if it is a name or a selection.
func Object(info *types.Info, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.ObjectOf(e)
	case *ast.SelectorExpr:
		return info.Uses[e.Sel]
	}
	return nil
}

// Callee returns the function or method that n calls, if n is a call that names one.
// The method may be that of an interface.
func Callee(info *types.Info, n ast.Node) *types.Func {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	fn, _ := typeutil.Callee(info, call).(*types.Func)
	return fn
}

// Integer returns the value of e, if it is a constant that fits an int64.
func Integer(info *types.Info, e ast.Expr) (int64, bool) {
	if value := info.Types[e].Value; value != nil {
		return constant.Int64Val(constant.ToInt(value))
	}
	return 0, false
}

// FileAt returns the one of files that holds pos, or nil.
func FileAt(files []*ast.File, pos token.Pos) *ast.File {
	for _, file := range files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// Deref returns T for *T, and else t and false. It does not look into a named type or a type parameter.
func Deref(t types.Type) (types.Type, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

// Name returns the name of the named type that t is or points to, or nil.
func Name(t types.Type) *types.TypeName {
	t, _ = Deref(t)
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// HasMember reports whether any value of type t has an exported field or method of the given name.
func HasMember(t types.Type, name string) bool {
	member, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	return member != nil
}

// Holds reports whether t, or a field or array element at any depth, satisfies test.
func Holds(t types.Type, test func(types.Type) bool) bool {
	if test(t) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return Holds(t.Elem(), test)
	case *types.Struct:
		for field := range t.Fields() {
			if Holds(field.Type(), test) {
				return true
			}
		}
	}
	return false
}

// Enumeration returns the values of the constants of t, if it is a named integer type whose package
// declares several, and else nil.
func Enumeration(t types.Type) (members []constant.Value) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !is.Basic(t, types.IsInteger) {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named {
			members = append(members, c.Val())
		}
	}
	if len(members) < 2 {
		return nil
	}
	return members
}
