package target

import (
	"go/types"

	"github.com/perflint/perflint/internal/code/typed"
)

// A Path leads from a value through embedded fields to a field or to the receiver of a method.
type Path struct {
	Fields int        // selections
	Derefs int8       // pointers followed
	Type   types.Type // at its end
}

// Follow selects the fields of t with the given indices, one after another.
func Follow(t types.Type, indices []int) Path {
	path := Path{Fields: len(indices), Type: t}
	for _, i := range indices {
		base, indirect := typed.Pointee(path.Type)
		if indirect {
			path.Derefs++
		}
		path.Type = typed.Core(base).(*types.Struct).Field(i).Type()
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
	_, have := typed.Pointee(path.Type)
	_, want := typed.Pointee(method.Signature().Recv().Type())
	switch {
	case want && !have:
		return path, -1
	case have && !want:
		return path, 1
	}
	return path, 0
}
