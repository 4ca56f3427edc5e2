package lower

import (
	"go/ast"
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// mayBe reports whether t, or for a type parameter any of its types, satisfies test.
func mayBe(t types.Type, test func(types.Type) bool) bool {
	if !is.TypeParam(t) {
		return test(t)
	}
	return typeutil.Any(t, func(term *types.Term) bool { return term != nil && test(term.Type()) })
}

func isString(t types.Type) bool  { return is.Basic(t, types.IsString) }
func isInteger(t types.Type) bool { return is.Basic(t, types.IsInteger) }
func isSlice(t types.Type) bool   { return is.A[*types.Slice](t.Underlying()) }

func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && is.Kind(typed.Core(slice.Elem()), types.Uint8)
}

// convertsText reports whether a conversion may make a string of something else, or a slice of a string.
func convertsText(from, to types.Type) bool {
	switch {
	case types.Identical(from, to):
		return false
	case mayBe(to, isString) && (mayBe(from, isSlice) || mayBe(from, isInteger)):
		return true
	}
	return mayBe(to, isSlice) && mayBe(from, isString)
}

// text creates the bytes of a string or of its conversion. The stack has a small buffer for them.
func (l *lowerer) text(node ast.Node, t types.Type) (flow.Operand, *flow.Site) {
	pointer, site := l.object(flow.Text, node, t)
	site.OnStack, site.Condition = flow.Unknown, flow.TooLong
	return pointer, site
}

func (l *lowerer) concatenation(node ast.Node, t types.Type) flow.Operand {
	pointer, site := l.text(node, t)
	if !isString(typed.Core(t)) {
		site.OnHeap, site.Condition = flow.Unknown, flow.TypeArgument
	}
	return pointer
}

// textConversion evaluates a conversion that convertsText, given its operand.
func (l *lowerer) textConversion(e *ast.CallExpr, operand flow.Operand) flow.Operand {
	x := e.Args[0]
	from, to := typed.Core(l.Info.TypeOf(x)), typed.Core(l.Info.TypeOf(e))
	pointer, site := l.text(e, l.Info.TypeOf(e))
	site.ZeroCopy = isBytes(to) // a string or bytes already, for any type argument
	text, constant := typed.String(l.Info, x)
	switch {
	case is.TypeParam(from) || is.TypeParam(to):
		site.OnHeap, site.Condition = flow.Unknown, flow.TypeArgument
		return l.join(e, pointer, operand) // for some type arguments it converts nothing
	case constant && text == "":
		site.OnHeap, site.OnStack = flow.No, flow.No
	case constant && len(text) <= target.MaxStackObject/4, isInteger(from), l.fitsBuffer(x):
		site.OnStack = flow.No
	}
	return pointer
}

// fitsBuffer reports whether e is a slice of an array of bytes that the stack's buffer would hold.
func (l *lowerer) fitsBuffer(e ast.Expr) bool {
	slice, ok := ast.Unparen(e).(*ast.SliceExpr)
	if !ok || !isBytes(l.Info.TypeOf(e)) {
		return false
	}
	array, ok := l.Info.TypeOf(slice.X).Underlying().(*types.Array)
	return ok && array.Len() <= target.StackBuffer
}

// terms evaluates the operands of a chain of concatenations, which is one operation.
func (l *lowerer) terms(e ast.Expr) {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && l.Info.Types[e].Value == nil {
		l.terms(sum.X)
		l.terms(sum.Y)
	} else {
		l.operandOnly(e)
	}
}

// operandOnly evaluates e where the compiler reads string(b) without a copy.
func (l *lowerer) operandOnly(e ast.Expr) {
	x, converted := typed.Converted(l.Info, ast.Unparen(e))
	neither := func(t types.Type) bool { return !isBytes(t) && !isString(t) }
	if converted && isString(typed.Core(l.Info.TypeOf(e))) && !mayBe(l.Info.TypeOf(x), neither) {
		e = x
	}
	l.expr(e)
}

// measure evaluates the operand of len, which counts the runes of a string without converting it.
func (l *lowerer) measure(e ast.Expr) {
	x, converted := typed.Converted(l.Info, ast.Unparen(e))
	if converted && isString(typed.Core(l.Info.TypeOf(x))) {
		l.expr(x)
	} else {
		l.operandOnly(e)
	}
}
