package idiom

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// Lent reports whether the expression at c is passed as it is to a function that the compiler knows to be
// done with it before the statement ends, in every build. What it refers to can then stay on the stack.
func Lent(p *check.Pass, c inspector.Cursor) bool {
	kind, i := c.ParentEdge()
	if kind != edge.CallExpr_Args || is.Postponed(c.Parent()) {
		return false
	}
	call := c.Parent().Node().(*ast.CallExpr)
	fn := typed.Callee(p.TypesInfo, call)
	if fn == nil {
		return false
	}
	isPacked := fn.Signature().Variadic() && !call.Ellipsis.IsValid()
	if isPacked || is.Interface(typed.Parameter(p.TypesInfo, call, i)) {
		return false
	}
	if _, onValue := typed.MethodOf(p.TypesInfo, call); onValue {
		i++
	}
	return p.Model.Retains(fn, i) == model.No && !p.Effects.CalleesVary(call)
}
