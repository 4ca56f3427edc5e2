package inline

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

func (c *counter) expr(e ast.Expr) {
	if e == nil || c.total > c.limit {
		return
	}
	if c.Info.Types[e].Value != nil {
		c.total++
		return
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		c.expr(e.X)
	case *ast.Ident:
		c.total++
	case *ast.FuncLit:
		c.total++
		c.charge(literalCost - 1)
	case *ast.SelectorExpr:
		c.selector(e)
	case *ast.CallExpr:
		c.call(e)
	case *ast.CompositeLit:
		c.composite(e)
	case *ast.BinaryExpr:
		c.binary(e)
	case *ast.UnaryExpr:
		c.total++
		c.expr(e.X)
		if e.Op == token.AND {
			c.discountAddress(e.X)
		}
	case *ast.StarExpr:
		c.total++
		c.expr(e.X)
		if c.isAddress(e.X) {
			c.charge(-1)
		}
	case *ast.TypeAssertExpr:
		c.total++
		c.expr(e.X)
	case *ast.IndexExpr:
		c.index(e)
	case *ast.IndexListExpr:
		c.total++
	case *ast.SliceExpr:
		c.slice(e)
	}
}

func (c *counter) exprAs(e ast.Expr, to types.Type) {
	c.expr(e)
	c.convertImplicitly(c.Info.TypeOf(e), to)
}

func (c *counter) convertImplicitly(from, to types.Type) {
	if to == nil || from == nil || !is.Interface(to) {
		return
	}
	if !is.Kind(from, types.UntypedNil) && !types.Identical(from.Underlying(), to.Underlying()) {
		c.total++
	}
}

func (c *counter) binary(e *ast.BinaryExpr) {
	x, y := c.Info.TypeOf(e.X), c.Info.TypeOf(e.Y)
	c.total++
	c.expr(e.X)
	c.expr(e.Y)
	switch {
	case is.Interface(x):
		c.convertImplicitly(y, x)
	case is.Interface(y):
		c.convertImplicitly(x, y)
	case e.Op == token.ADD && is.Basic(typed.Core(x), types.IsString):
		// A chain of concatenations is one node.
		for _, operand := range []ast.Expr{e.X, e.Y} {
			if _, ok := ast.Unparen(operand).(*ast.BinaryExpr); ok && c.Info.Types[operand].Value == nil {
				c.total--
			}
		}
	}
}

func (c *counter) selector(e *ast.SelectorExpr) {
	selection := c.Info.Selections[e]
	switch {
	case selection == nil:
		c.total++
	case selection.Kind() == types.FieldVal:
		c.total += len(selection.Index())
		c.expr(e.X)
	case selection.Kind() == types.MethodVal:
		c.total += 2
		c.receiver(e, selection)
	}
}

// receiver counts the operand of a method, and returns its type.
func (c *counter) receiver(e *ast.SelectorExpr, selection *types.Selection) types.Type {
	path, adjust := target.Receiver(selection.Recv(), selection.Obj().(*types.Func), selection.Index())
	c.expr(e.X)
	c.total += path.Fields
	if adjust != 0 {
		c.total++
	}
	if adjust < 0 && path.Fields == 0 {
		c.discountAddress(e.X)
	} else if adjust < 0 && path.Fields == 1 {
		c.discountField(e.X, selection.Index()[0])
	}
	return path.Type
}

// discountAddress makes &x.f free if f is at the start of the variable x.
func (c *counter) discountAddress(e ast.Expr) {
	if field, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if selection := c.Info.Selections[field]; selection != nil && len(selection.Index()) == 1 {
			c.discountField(field.X, selection.Index()[0])
		}
	}
}

func (c *counter) discountField(x ast.Expr, index int) {
	if !c.isName(x) {
		return
	}
	base, _ := typed.Pointee(c.Info.TypeOf(x))
	fields := typed.Core(base).(*types.Struct)
	for i := range index {
		if shape := c.Layout.Shape(fields.Field(i).Type()); shape.Size > 0 || shape.Generic {
			return
		}
	}
	c.charge(-2)
}

func (c *counter) isName(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return c.Info.Selections[e] == nil
	}
	return false
}

// isAddress reports whether e is &x, under any conversions.
func (c *counter) isAddress(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		return c.Info.Types[e.Fun].IsType() && c.isAddress(e.Args[0])
	}
	return false
}

func (c *counter) index(e *ast.IndexExpr) {
	c.total++
	var key types.Type
	switch t := typed.Core(c.Info.TypeOf(e.X)).(type) {
	case *types.Signature:
		return
	case *types.Map:
		key = t.Key()
	case *types.Pointer:
		c.total++
	}
	c.expr(e.X)
	c.exprAs(e.Index, key)
}

func (c *counter) slice(e *ast.SliceExpr) {
	c.total++
	for _, part := range []ast.Expr{e.X, e.Low, e.High, e.Max} {
		c.expr(part)
	}
	if is.Array(typed.Core(c.Info.TypeOf(e.X))) {
		c.total++
		c.discountAddress(e.X)
	}
	if low := c.Info.Types[e.Low].Value; low != nil && constant.Sign(low) == 0 {
		c.charge(-1)
	}
	computed := is.A[*ast.CallExpr](e.High) && c.Info.Types[e.High].Value == nil
	if computed && c.isName(e.X) && types.ExprString(e.High) == "len("+types.ExprString(e.X)+")" {
		c.charge(-2)
	}
}

func (c *counter) composite(e *ast.CompositeLit) {
	t, elidedAddress := typed.Pointee(c.Info.TypeOf(e))
	c.total++
	if elidedAddress {
		c.total++
	}
	switch t := typed.Core(t).(type) {
	case *types.Struct:
		for i, element := range e.Elts {
			c.total++
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				c.exprAs(pair.Value, c.Info.TypeOf(pair.Key))
			} else {
				c.exprAs(element, t.Field(i).Type())
			}
		}
	case *types.Map:
		c.elements(e.Elts, t.Key(), t.Elem())
	case *types.Array:
		c.elements(e.Elts, nil, t.Elem())
	case *types.Slice:
		c.charge(1)
		c.elements(e.Elts, nil, t.Elem())
	}
}

func (c *counter) elements(list []ast.Expr, key, elem types.Type) {
	for _, element := range list {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			c.total++
			c.exprAs(pair.Key, key)
			element = pair.Value
		}
		c.exprAs(element, elem)
	}
}
