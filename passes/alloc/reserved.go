package alloc

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// grows says of alloc that it makes room in e, and whether e has been given some.
func (n *noter) grows(alloc *finding.Alloc, e ast.Expr) {
	v := idiom.Holder(n.TypesInfo, e)
	alloc.Reserved = idiom.HasRoom(n.TypesInfo, e) || v != nil && n.reserved.For(n.Syntax.Pos()).Has(n.Survey.Key(v))
	if v != nil {
		alloc.Grows = n.Survey.Key(v)
	}
}

// grownBy returns the operand that a call makes room in, or nil.
func (n *noter) grownBy(a model.Allocation) ast.Expr {
	call, ok := a.Node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	method, isMethod := typed.MethodOf(n.TypesInfo, call)
	isGrowth := a.Kind == flow.Growth || a.Kind == flow.Insertion
	if isMethod && isBuilder(n.TypesInfo.TypeOf(method.X)) {
		return method.X
	}
	if isGrowth && len(call.Args) > 0 { // as in strconv.AppendInt(buf, ...) and maps.Copy(m, ...)
		first := n.TypesInfo.TypeOf(call.Args[0])
		if isBuilder(first) || types.Identical(first, n.TypesInfo.TypeOf(call)) || is.A[*types.Map](typed.Core(first)) {
			return call.Args[0]
		}
	}
	if isGrowth && isMethod { // as in stack.push(x)
		return method.X
	}
	return nil
}

func isBuilder(t types.Type) bool {
	return t != nil && is.BuilderOrBuffer(t)
}
