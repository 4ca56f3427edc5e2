package escape

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// exposes reports whether a pointer to the variable can outlast a use.
func (f *finder) exposes(use effects.Use) bool {
	if use.Access.Has(effects.Captured) && !f.isCapturedOnTheSpot(use) {
		return true
	}
	if !use.Access.Has(effects.Addressed) {
		return false
	}
	operand := use.Part.Parent()
	call, ok := operand.Parent().Node().(*ast.CallExpr)
	if !ok || is.Postponed(operand.Parent()) {
		return true
	}
	callee, index := typed.Callee(f.TypesInfo, call), slices.Index(call.Args, operand.Node().(ast.Expr))
	if callee == nil {
		return !slices.Contains([]string{"copy", "len", "clear"}, f.Effects.Builtin(call))
	}
	if callee.Signature().Variadic() && index >= 0 {
		return true
	}
	if _, method := typed.MethodOf(f.TypesInfo, call); method {
		index++
	}
	return f.Model.Retains(callee, index) != model.No || f.calleeVaries(use)
}

// calleeVaries reports whether a use is in a call of a function that has another body in another build.
func (f *finder) calleeVaries(use effects.Use) bool {
	for call := range use.Ident.Enclosing((*ast.CallExpr)(nil)) {
		if callee := typeutil.StaticCallee(f.TypesInfo, call.Node().(*ast.CallExpr)); callee != nil && callee.Pkg() == f.Pkg {
			if _, same := f.Effects.Decl(callee); !same {
				return true
			}
		}
	}
	return false
}

// isCapturedOnTheSpot reports whether each closure between a use and its variable is called where it
// stands, and so is over before the next statement.
func (f *finder) isCapturedOnTheSpot(use effects.Use) bool {
	declared := f.TypesInfo.Uses[use.Ident.Node().(*ast.Ident)].Pos()
	for c := use.Ident; c.Node().Pos() > declared; c = c.Parent() {
		isCalled := c.ParentEdgeKind() == edge.CallExpr_Fun && !is.Postponed(c.Parent())
		if is.A[*ast.FuncLit](c.Node()) && !isCalled || is.RangeOverFunc(f.TypesInfo, c.Node()) {
			return false
		}
	}
	return true
}
