package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// A Template is an expression with holes, such as "strconv.FormatInt(int64(x), 10)".
// It may name built-ins and the standard packages that PackagePath knows.
type Template struct {
	Expr ast.Expr
	text string
}

// MustTemplate parses a template. It panics if text is not an expression.
func MustTemplate(text string) *Template {
	e, err := parser.ParseExpr(text)
	if err != nil {
		panic("template " + text + ": " + err.Error())
	}
	return &Template{e, text}
}

// PackagePath returns the import path of the standard package that a template calls name.
func PackagePath(name string) (path string, ok bool) {
	switch name {
	case "bytes", "cmp", "io", "math", "reflect", "regexp", "slices", "sort", "strconv", "strings", "time", "unsafe":
		return name, true
	case "binary", "hex":
		return "encoding/" + name, true
	case "utf8":
		return "unicode/utf8", true
	}
	return "", false
}

// Holes gives the holes of a template their content, by name.
type Holes map[string]Hole

// A Hole holds an expression of the source, or new text that needs no parentheses. With both, the
// text names a variable that holds the expression.
type Hole struct {
	Expr ast.Expr
	Text string
}

// Expand fills in a template and imports its packages. It leaves out the conversion of a hole
// that already has the type, so such a conversion must not be the operand of an operator.
func (f *Fix) Expand(t *Template, holes Holes) string {
	var b strings.Builder
	done := 0
	put := func(n ast.Node, text string) {
		b.WriteString(t.text[done:n.Pos()-1] + text)
		done = int(n.End() - 1)
	}
	var visit func(n ast.Node, stack []ast.Node) bool
	visit = func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if hole, ok := f.needless(n, holes); ok {
				put(n, f.filling(hole, token.LowestPrec))
				return false
			}
		case *ast.SelectorExpr:
			if path, ok := PackagePath(types.ExprString(n.X)); ok {
				put(n, f.Qualified(path, n.Sel.Name))
			} else {
				ast.PreorderStack(n.X, append(stack, n), visit)
			}
			return false
		case *ast.Ident:
			if hole, ok := holes[n.Name]; ok {
				put(n, f.filling(hole, holePrecedence(n, stack)))
			} else {
				f.Builtin(n.Name)
			}
		}
		return true
	}
	ast.PreorderStack(t.Expr, nil, visit)
	return b.String() + t.text[done:]
}

// filling spells the content of a hole, with the type that it has now.
func (f *Fix) filling(hole Hole, precedence int) string {
	if hole.Text != "" {
		return hole.Text
	}
	e := hole.Expr
	if f.typedByContext(e) {
		return f.Type(f.src.pass.TypesInfo.TypeOf(e)) + "(" + f.src.Text(e) + ")"
	}
	return f.src.Operand(e, precedence)
}

// typedByContext reports whether e may shift a constant that takes its type from what surrounds e:
// int64(1<<n) is not 1<<n converted to int64.
func (f *Fix) typedByContext(e ast.Expr) bool {
	constant := func(e ast.Expr) bool { return f.src.pass.TypesInfo.Types[e].Value != nil }
	untyped := func(e ast.Expr) bool { return constant(e) || f.typedByContext(e) }
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return f.typedByContext(e.X)
	case *ast.BinaryExpr:
		arithmetic, shift := e.Op.Precedence() > token.EQL.Precedence(), e.Op == token.SHL || e.Op == token.SHR
		if !arithmetic || constant(e) {
			return false
		}
		return untyped(e.X) && (shift || untyped(e.Y))
	}
	return false
}

// needless returns the hole that call converts to the basic type that it has.
func (f *Fix) needless(call *ast.CallExpr, holes Holes) (Hole, bool) {
	to, ok := types.Universe.Lookup(types.ExprString(call.Fun)).(*types.TypeName)
	if !ok {
		return Hole{}, false
	}
	hole := holes[types.ExprString(call.Args[0])]
	return hole, hole.Expr != nil && types.Identical(types.Default(f.src.pass.TypesInfo.TypeOf(hole.Expr)), to.Type())
}

func holePrecedence(hole ast.Expr, stack []ast.Node) int {
	if len(stack) == 0 {
		return token.LowestPrec
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.BinaryExpr:
		if parent.X == hole {
			return parent.Op.Precedence()
		}
		return parent.Op.Precedence() + 1
	case *ast.CallExpr:
		return token.LowestPrec
	}
	return token.HighestPrec
}

// Advice words a replacement for a message: "use CODE" if the code fits a line, or else "use " + summary.
func Advice(code, summary string) string {
	if len(code) > 120 || strings.ContainsAny(code, "\r\n") {
		return "use " + summary
	}
	return "use " + code
}
