// Package typed looks up what syntax and types stand for, where that needs no analysis.
package typed

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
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

// CalleeIn returns the name of the function that e calls, if the package at path declares it at
// its top level, or else "".
func CalleeIn(info *types.Info, e ast.Node, path string) string {
	if fn := Callee(info, e); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == path && fn.Signature().Recv() == nil {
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

// MethodOf returns the selector of a call x.M(...), or false if the call is of anything else.
func MethodOf(info *types.Info, call *ast.CallExpr) (*ast.SelectorExpr, bool) {
	selector, _ := Uninstantiated(info, call.Fun).(*ast.SelectorExpr)
	selection := info.Selections[selector]
	return selector, selection != nil && selection.Kind() == types.MethodVal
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

// Converted returns the operand of e, if e is a conversion.
func Converted(info *types.Info, e ast.Node) (ast.Expr, bool) {
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 1 && info.Types[call.Fun].IsType() {
		return call.Args[0], true
	}
	return nil, false
}

// String returns the value of e, if it is a constant string.
func String(info *types.Info, e ast.Expr) (string, bool) {
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}
