package alloc

import (
	"go/ast"
	"go/types"
	"slices"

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
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && !idiom.HasRoom(n.TypesInfo, call) {
		if slice := n.appendedTo(call); slice != nil {
			return n.extended(slice)
		}
	}
	return e
}

// fills says of alloc which buffer its call grows, or may write to as io.Copy does.
func (n *noter) fills(alloc *finding.Alloc, call *ast.CallExpr, a *flow.Alloc) {
	if grown := n.grownBy(call, a); grown != nil {
		n.grows(alloc, grown)
		if t := n.TypesInfo.TypeOf(grown); isBuilder(t) {
			alloc.Result = "string"
		} else if is.A[*types.Map](typed.Core(t)) {
			alloc.Result = n.resultName(t)
		}
		alloc.Reserves = alloc.Buffer.Owner == finding.Own && n.isGrow(call)
		return
	}
	// The notes on a function of this package tell which of its sites only fill the builder that it is given.
	isHelper := alloc.Callee.Package == n.Pkg.Path()
	for _, arg := range call.Args {
		switch v := idiom.Holder(n.TypesInfo, arg); {
		case v == nil, !isBuilder(v.Type()):
		case n.owner(v) == finding.Own:
			alloc.Buffer = n.buffer(v)
			return
		case isHelper:
			n.grows(alloc, arg)
		}
	}
}

func (n *noter) isGrow(call *ast.CallExpr) bool {
	receiver, name := typed.Method(call)
	return name == "Grow" && isBuilder(n.TypesInfo.TypeOf(receiver))
}

// grownBy returns the operand that a call makes room in, or nil.
func (n *noter) grownBy(call *ast.CallExpr, a *flow.Alloc) ast.Expr {
	method, isMethod := typed.MethodOf(n.TypesInfo, call)
	growsByMake := slices.Contains(a.Chain, "slices.Grow") || typed.CalleeIn(n.TypesInfo, call, "strconv") != "" // as AppendQuote does
	isGrowth := a.Kind == flow.Growth || a.Kind == flow.Insertion || growsByMake
	if isMethod && isBuilder(n.TypesInfo.TypeOf(method.X)) {
		if method.Sel.Name == "String" {
			return nil // a Buffer's makes a copy
		}
		return method.X
	}
	if isGrowth && len(call.Args) > 0 { // as in strconv.AppendInt(buf, ...) and maps.Copy(m, ...)
		if first := n.TypesInfo.TypeOf(call.Args[0]); isBuilder(first) || is.A[*types.Map](typed.Core(first)) {
			return call.Args[0]
		}
		if slice := n.appendedTo(call); slice != nil {
			return slice
		}
	}
	if isGrowth && isMethod && hasPointerReceiver(typed.Callee(n.TypesInfo, call)) { // as in stack.push(x)
		return method.X
	}
	return nil
}

// appendedTo returns the argument that a call may return with more elements, or nil.
func (n *noter) appendedTo(call *ast.CallExpr) ast.Expr {
	callee, result := typed.Callee(n.TypesInfo, call), firstResult(n.TypesInfo.TypeOf(call))
	switch {
	case callee == nil, !is.A[*types.Slice](typed.Core(result)):
		return nil
	case typed.CalleeIn(n.TypesInfo, call, "slices") == "Clone": // which the compiler takes to return its argument
		return nil
	}
	params := callee.Signature().Params().Len()
	i := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return types.Identical(result, n.TypesInfo.TypeOf(arg)) })
	if i < 0 || i >= params || n.Model.Retains(callee, len(typed.Inputs(callee))-params+i) == model.No {
		return nil
	}
	return call.Args[i]
}

func hasPointerReceiver(method *types.Func) bool {
	_, isPointer := typed.Pointee(method.Signature().Recv().Type())
	return isPointer
}

func isBuilder(t types.Type) bool {
	return t != nil && is.BuilderOrBuffer(t)
}
