package is

import (
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/typed"
)

// No condition here looks through a type parameter. To ask about all of its types, pass typed.Core.

// Basic reports whether the underlying type of t is basic and has one of the given properties.
func Basic(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// Kind reports whether t is the given basic type, under any name.
func Kind(t types.Type, kind types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == kind
}

// Array reports whether the underlying type of t is an array.
func Array(t types.Type) bool { return A[*types.Array](t.Underlying()) }

// Struct reports whether the underlying type of t is a struct.
func Struct(t types.Type) bool { return A[*types.Struct](t.Underlying()) }

// TypeParam reports whether t is a type parameter.
func TypeParam(t types.Type) bool { return A[*types.TypeParam](types.Unalias(t)) }

// Interface reports whether t is an interface type, and not a type parameter.
func Interface(t types.Type) bool { return !TypeParam(t) && types.IsInterface(t) }

// Generic reports whether t is a type parameter, or a named type instantiated with one, or a
// pointer to either.
func Generic(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case interface{ Elem() types.Type }:
		return Generic(t.Elem())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if Generic(arg) {
				return true
			}
		}
	}
	return false
}

// Named reports whether t is the type with the given name, or a pointer to it.
func Named(t types.Type, path, name string) bool {
	obj := typed.Name(t)
	return obj != nil && obj.Name() == name && From(path, obj)
}

// BuilderOrBuffer reports whether t is strings.Builder or bytes.Buffer, or a pointer to either.
func BuilderOrBuffer(t types.Type) bool {
	return Named(t, "strings", "Builder") || Named(t, "bytes", "Buffer")
}

var (
	byteSlice = types.NewSlice(types.Typ[types.Byte])
	runeSlice = types.NewSlice(types.Typ[types.Rune])
)

// String reports whether t is string itself.
func String(t types.Type) bool { return types.Identical(types.Default(t), types.Typ[types.String]) }

// Bytes reports whether t is []byte itself.
func Bytes(t types.Type) bool { return types.Identical(t, byteSlice) }

// Runes reports whether t is []rune itself.
func Runes(t types.Type) bool { return types.Identical(t, runeSlice) }

// IOContract reports whether method is an IOMethod of a standard interface, and so must not retain its
// buffer. Another interface promises that only by embedding one.
func IOContract(method *types.Func) bool {
	return IOMethod(method) && slices.Contains([]string{"io", "io/fs", "net", "net/http"}, method.Pkg().Path())
}

// IOMethod reports whether method is Read, ReadAt, Write or WriteAt as package io declares it.
func IOMethod(method *types.Func) bool {
	params, results := method.Signature().Params(), method.Signature().Results()
	switch method.Name() {
	case "Read", "Write":
		if params.Len() != 1 {
			return false
		}
	case "ReadAt", "WriteAt":
		if params.Len() != 2 {
			return false
		}
	default:
		return false
	}
	return Bytes(params.At(0).Type()) && results.Len() == 2 && Kind(results.At(0).Type(), types.Int)
}

// Uncopyable reports whether t holds a lock or a strings.Builder.
func Uncopyable(t types.Type) bool {
	return typed.Holds(t, func(t types.Type) bool {
		lock, _, _ := types.LookupFieldOrMethod(t, true, nil, "Lock")
		return A[*types.Named](types.Unalias(t)) && (lock != nil || Named(t, "strings", "Builder"))
	})
}
