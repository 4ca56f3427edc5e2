package escape

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// passedTo returns the call that is given the address which a use takes, and the index of that
// argument counting the receiver.
func (f *finder) passedTo(use effects.Use) (*ast.CallExpr, *types.Func, int) {
	operand := use.Part.Parent()
	call, ok := operand.Parent().Node().(*ast.CallExpr)
	if !ok || is.Postponed(operand.Parent()) {
		return nil, nil, 0
	}
	callee := typed.Callee(f.TypesInfo, call)
	index := slices.Index(call.Args, operand.Node().(ast.Expr))
	if callee == nil {
		return call, nil, index
	}
	if _, method := typed.MethodOf(f.TypesInfo, call); method {
		index++
	}
	if callee.Signature().Variadic() && operand.Node() != call.Fun {
		return nil, nil, 0
	}
	return call, callee, index
}

// dropsAddress reports whether the address that a use takes is dropped when the call given it returns.
func (f *finder) dropsAddress(use effects.Use) bool {
	call, callee, index := f.passedTo(use)
	if callee == nil {
		return call != nil && slices.Contains([]string{"copy", "len", "clear"}, f.Effects.Builtin(call))
	}
	return f.Model.Retains(callee, index) == model.No
}
