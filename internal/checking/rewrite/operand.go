package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OperandNames returns candidates for the name of a variable that holds what a loop ranges over.
func OperandNames(loop *ast.RangeStmt) []string {
	var names []string
	operand := ast.Unparen(loop.X)
	if slice, ok := operand.(*ast.SliceExpr); ok && slice.High == nil {
		names = append(names, "rest")
	}
	if call, ok := operand.(*ast.CallExpr); ok {
		operand = call.Fun
	}
	if selector, ok := operand.(*ast.SelectorExpr); ok && strings.HasSuffix(selector.Sel.Name, "s") {
		names = append(names, Unexported(strings.TrimPrefix(selector.Sel.Name, "Get")))
	}
	if value, ok := loop.Value.(*ast.Ident); ok && len(value.Name) > 2 && !strings.ContainsAny(value.Name[len(value.Name)-1:], "sxy") {
		names = append(names, value.Name+"s")
	}
	return append(names, "items", "elems")
}

// Noun returns the word in e that best says what it is, in lower case, or "": a variable, a field, a
// getter, or else the operand of a call. The name of a function would be taken, and is mostly a verb.
func Noun(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return Unexported(e.Name)
	case *ast.SelectorExpr:
		return Unexported(e.Sel.Name)
	case *ast.StarExpr:
		return Noun(e.X)
	case *ast.SliceExpr:
		return Noun(e.X)
	case *ast.BinaryExpr:
		return Noun(e.X)
	case *ast.CallExpr:
		if len(e.Args) > 0 && types.ExprString(e.Fun) != "len" {
			return Noun(e.Args[0])
		}
		if method, ok := e.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "String" {
			return Noun(method.X)
		} else if ok {
			return Noun(method)
		}
	}
	return ""
}

// Unexported lowers the start of a name: "Items" becomes "items", and "URLPaths" "urlPaths".
func Unexported(name string) string {
	end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsUpper(r) })
	if end < 0 || name[end:] == "s" {
		return strings.ToLower(name)
	}
	if _, size := utf8.DecodeLastRuneInString(name[:end]); end > size && token.IsIdentifier(name[end:]) {
		end -= size // the last capital starts the next word
	}
	return strings.ToLower(name[:end]) + name[end:]
}
