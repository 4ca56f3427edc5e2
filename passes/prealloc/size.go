package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// splitSize takes len(x)+offset apart. The size is nil if e has another form.
func (c *checker) splitSize(e ast.Expr) (size ast.Expr, offset int64) {
	if c.isSize(e) {
		return e, 0
	}
	if sum, ok := e.(*ast.BinaryExpr); ok && c.isSize(sum.X) {
		if by, ok := typed.Integer(c.TypesInfo, sum.Y); ok && sum.Op == token.ADD && by <= maxConstant {
			return sum.X, by
		} else if ok && sum.Op == token.SUB && by <= maxConstant {
			return sum.X, -by
		}
	}
	return nil, 0
}

// isSize reports whether e lies between zero and the length of something.
func (c *checker) isSize(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := c.Effects.Var(e); v != nil && !is.Global(v) && c.Effects.Fixed(v) {
			value, _ := c.Effects.Initializer(v)
			return value != nil && !is.A[*ast.Ident](value) && c.isSize(value)
		}
	case *ast.BinaryExpr:
		by, _ := typed.Integer(c.TypesInfo, e.Y)
		return c.isSize(e.X) && (e.Op == token.QUO && by > 0 || e.Op == token.ADD && c.isSize(e.Y))
	case *ast.CallExpr:
		if c.Effects.Builtin(e) == "min" {
			return !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !c.isSize(arg) })
		}
		return c.Effects.Builtin(e) == "len" || asksForSize(e) && types.Identical(c.TypesInfo.TypeOf(e), types.Typ[types.Int]) && c.isReflection(e)
	}
	return false
}

// asksForSize reports whether e is a call such as v.Len() or t.NumField().
func asksForSize(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return false
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	return ok && (strings.HasPrefix(selector.Sel.Name, "Len") || strings.HasPrefix(selector.Sel.Name, "Num"))
}

// isReflection reports whether a call for which asksForSize holds is one of package reflect.
func (c *checker) isReflection(call *ast.CallExpr) bool {
	return is.From("reflect", typed.Object(c.TypesInfo, call.Fun))
}
