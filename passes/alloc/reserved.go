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
	e = n.extended(e)
	v := idiom.Holder(n.TypesInfo, e)
	alloc.Reserved = idiom.HasRoom(n.TypesInfo, e) || v != nil && n.reserved.For(n.Syntax.Pos()).Has(n.Survey.Key(v))
	if v != nil {
		alloc.Grows, alloc.Buffer = n.Survey.Key(v), n.buffer(v)
	} else {
		alloc.Buffer.Owner = finding.Shared
		if n.isFresh(e) {
			alloc.Buffer.Owner = finding.Own
		}
	}
}

// extended returns the slice that e is the result of appending to, as buf is in strconv.AppendInt(buf, 1, 10).
func (n *noter) extended(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && n.appends(call) && !idiom.HasRoom(n.TypesInfo, call) {
		return n.extended(call.Args[0])
	}
	return e
}

// fills says of alloc which buffer its call grows, or may write to as io.Copy does.
func (n *noter) fills(alloc *finding.Alloc, a model.Allocation) {
	call, ok := a.Node.(*ast.CallExpr)
	if !ok {
		return
	}
	if grown := n.grownBy(call, a.Kind); grown != nil {
		n.grows(alloc, grown)
		alloc.Reserves = alloc.Buffer.Owner == finding.Own && n.isGrow(call)
		return
	}
	for _, arg := range call.Args {
		if v := idiom.Holder(n.TypesInfo, arg); v != nil && isBuilder(v.Type()) && n.owner(v) == finding.Own {
			alloc.Buffer = n.buffer(v)
			return
		}
	}
}

func (n *noter) isGrow(call *ast.CallExpr) bool {
	receiver, name := typed.Method(call)
	return name == "Grow" && isBuilder(n.TypesInfo.TypeOf(receiver))
}

// grownBy returns the operand that a call makes room in, or nil.
func (n *noter) grownBy(call *ast.CallExpr, kind flow.Kind) ast.Expr {
	method, isMethod := typed.MethodOf(n.TypesInfo, call)
	isGrowth := kind == flow.Growth || kind == flow.Insertion
	if isMethod && isBuilder(n.TypesInfo.TypeOf(method.X)) {
		if method.Sel.Name == "String" {
			return nil // a Buffer's makes a copy
		}
		return method.X
	}
	if isGrowth && len(call.Args) > 0 { // as in strconv.AppendInt(buf, ...) and maps.Copy(m, ...)
		first := n.TypesInfo.TypeOf(call.Args[0])
		if isBuilder(first) || n.appends(call) || is.A[*types.Map](typed.Core(first)) {
			return call.Args[0]
		}
	}
	if isGrowth && isMethod && hasPointerReceiver(typed.Callee(n.TypesInfo, call)) { // as in stack.push(x)
		return method.X
	}
	return nil
}

// appends reports whether a call may return its first argument with more elements.
func (n *noter) appends(call *ast.CallExpr) bool {
	callee, result := typed.Callee(n.TypesInfo, call), n.TypesInfo.TypeOf(call)
	switch {
	case callee == nil, len(call.Args) == 0, !is.A[*types.Slice](typed.Core(result)):
		return false
	case !types.Identical(result, n.TypesInfo.TypeOf(call.Args[0])):
		return false
	case typed.CalleeIn(n.TypesInfo, call, "slices") == "Clone": // which the compiler takes to return its argument
		return false
	}
	first := len(typed.Inputs(callee)) - callee.Signature().Params().Len()
	return n.Model.Retains(callee, first) != model.No
}

func hasPointerReceiver(method *types.Func) bool {
	_, isPointer := typed.Pointee(method.Signature().Recv().Type())
	return isPointer
}

func isBuilder(t types.Type) bool {
	return t != nil && is.BuilderOrBuffer(t)
}
