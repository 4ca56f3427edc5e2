package typed

import (
	"go/constant"
	"go/types"
	"slices"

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

// Pointee returns what t points to, or t and false if it is no pointer.
func Pointee(t types.Type) (types.Type, bool) {
	if p, ok := Core(t).(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

// Name returns the name of the named type that t is or points to, or nil.
func Name(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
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
	if basic, isBasic := t.Underlying().(*types.Basic); !ok || !isBasic || basic.Info()&types.IsInteger == 0 {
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

// Inputs returns the receiver, if any, and the parameters of fn.
func Inputs(fn *types.Func) (vars []*types.Var) {
	if receiver := fn.Signature().Recv(); receiver != nil {
		vars = append(vars, receiver)
	}
	return slices.AppendSeq(vars, fn.Signature().Params().Variables())
}

// Error is the predeclared type error.
var Error = types.Universe.Lookup("error").Type()
