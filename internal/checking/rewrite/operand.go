package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// NameOperand returns a new variable for what loop ranges over, and the statement that declares it.
//
// Outside the header of a loop, the compiler moves a short slice that grows on the stack to the heap
// where an inlined call gets it. So this refuses the fix if a call there may get such a one.
func (f *Fix) NameOperand(loop *ast.RangeStmt) (name, declaration string) {
	ast.PreorderStack(loop.X, nil, func(n ast.Node, stack []ast.Node) bool {
		id, _ := n.(*ast.Ident)
		v, _ := f.src.pass.TypesInfo.Uses[id].(*types.Var)
		if is.Local(v) && is.A[*types.Slice](typed.Core(v.Type())) && !f.src.effects.Fixed(v) && slices.ContainsFunc(stack, isCall) {
			f.Refuse()
		}
		return true
	})
	name = f.Fresh(operandNames(loop)...)
	return name, name + " := " + f.src.Text(loop.X)
}

func isCall(n ast.Node) bool { return is.A[*ast.CallExpr](n) }

// operandNames returns candidates for the name of a variable that holds what a loop ranges over.
func operandNames(loop *ast.RangeStmt) []string {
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
