package idiom

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// CalleeIn returns the name of the function that e calls, if the package at path declares it at
// its top level, or else "".
func CalleeIn(info *types.Info, e ast.Node, path string) string {
	if fn := typed.Callee(info, e); fn != nil && is.From(path, fn) && fn.Signature().Recv() == nil {
		return fn.Name()
	}
	return ""
}

// Method returns the receiver and the name in a call that has the form x.name(...).
func Method(e ast.Node) (receiver ast.Expr, name string) {
	if call, ok := e.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.X, selector.Sel.Name
		}
	}
	return nil, ""
}

// Converted returns the operand of e, if e is a conversion.
func Converted(info *types.Info, e ast.Node) (ast.Expr, bool) {
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 1 && info.Types[call.Fun].IsType() {
		return call.Args[0], true
	}
	return nil, false
}

// Constant returns the value of e, if it is a constant string.
func Constant(info *types.Info, e ast.Expr) (string, bool) {
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

// Is reports whether t is the type with the given name, or a pointer to it.
func Is(t types.Type, path, name string) bool {
	obj := typed.Name(t)
	return obj != nil && obj.Name() == name && is.From(path, obj)
}

var (
	byteSlice = types.NewSlice(types.Typ[types.Byte])
	runeSlice = types.NewSlice(types.Typ[types.Rune])
)

// IsString reports whether t is string itself.
func IsString(t types.Type) bool { return types.Identical(types.Default(t), types.Typ[types.String]) }

// IsBytes reports whether t is []byte itself.
func IsBytes(t types.Type) bool { return types.Identical(t, byteSlice) }

// IsRunes reports whether t is []rune itself.
func IsRunes(t types.Type) bool { return types.Identical(t, runeSlice) }
