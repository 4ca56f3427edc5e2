package typefile

import (
	"go/token"
	"go/types"
)

var unknown = types.NewStruct(nil, nil)

// Opaque returns a defined type that has nothing but its identity.
func Opaque(pkg *types.Package, name string) *types.Named {
	return types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), unknown, nil)
}

// HasOpaque reports whether t is an opaque type, or is made of one as those in a signature can be.
func HasOpaque(t types.Type) bool {
	switch t := t.(type) {
	case *types.Named:
		return t.Underlying() == unknown
	case *types.Map:
		return HasOpaque(t.Key()) || HasOpaque(t.Elem())
	case interface{ Elem() types.Type }:
		return HasOpaque(t.Elem())
	case *types.Signature:
		return HasOpaque(t.Params()) || HasOpaque(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			if HasOpaque(v.Type()) {
				return true
			}
		}
	}
	return false
}
