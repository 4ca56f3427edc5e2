package lower

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

func (l *lowerer) funcLit(lit *ast.FuncLit) flow.Operand {
	return l.closure(flow.Closure, lit, l.Estimator.Literal(lit), func() {
		l.function(l.Info.TypeOf(lit).(*types.Signature), lit.Body)
	})
}

// closure creates a func value whose code lowerBody lowers in a new scope.
func (l *lowerer) closure(kind flow.Kind, node ast.Node, cost int, lowerBody func()) flow.Operand {
	pointer, _ := l.object(kind, node, nil)
	index := len(l.Sites) - 1
	f := &frame{parent: l.frame, scope: flow.ScopeID(len(l.Scopes)), returns: l.returns, node: node, created: l.Sites[index].Ending}
	l.Scopes = append(l.Scopes, flow.Scope{Parent: l.scope, Object: pointer.Cell, Cost: cost})
	l.frames = append(l.frames, f)
	l.frame = f
	lowerBody()
	l.frame = f.parent

	// Generic code hands its dictionary to every literal, and a loop its state to its body.
	captures := len(f.captures) > 0 || l.typeParams.Len() > 0 || kind == flow.RangeBody
	l.Scopes[f.scope].Captures = captures
	site := &l.Sites[index]
	if !captures {
		site.OnHeap = flow.No
	}
	for _, v := range f.captures {
		site.Source.Captures = append(site.Source.Captures, v.obj)
	}
	pointer.Value = flow.Value{Kind: flow.Lambda, Ref: int32(f.scope)}
	return pointer
}

// methodValue binds a receiver to a method, which anyone may then call and whose results they keep.
func (l *lowerer) methodValue(e *ast.SelectorExpr, selection *types.Selection) flow.Operand {
	receiver, t := l.receiver(e, selection)
	if types.IsInterface(t) {
		l.Flow(flow.Heap, receiver, step(flow.PassedIndirect, e))
	} else {
		method := selection.Obj().(*types.Func)
		call := flow.Call{
			Callee: l.funcValue(method), Args: make([]flow.Operand, 1+method.Signature().Params().Len()),
			Scope: l.scope, Depth: l.depth, NoInline: true, Unmade: true, Node: e,
		}
		call.Args[0] = receiver
		for range method.Signature().Results().Len() {
			call.Results = append(call.Results, flow.Heap)
		}
		l.Calls = append(l.Calls, call)
	}
	pointer, _ := l.object(flow.MethodValue, e, t, receiver)
	return pointer
}

// postpone lowers the call of a go or defer statement. Its func value goes to the cell keeper.
func (l *lowerer) postpone(stmt ast.Stmt, e *ast.CallExpr, keeper flow.ID, move flow.Move) {
	calls := len(l.Calls)
	l.call(e, discarded)
	if l.Info.Types[e.Fun].IsBuiltin() || len(l.Calls) == calls {
		return
	}
	call := &l.Calls[len(l.Calls)-1]
	call.NoInline = true
	if call.Method != "" {
		call.Callee.Value, call.Args[0].Value = call.Args[0].Value, flow.Value{} // only the optimizer devirtualizes it
	}
	value := call.Callee
	if sig := typed.Core(l.Info.TypeOf(e.Fun)).(*types.Signature); len(call.Args) > 0 || sig.Results().Len() > 0 {
		var site *flow.Site
		if value, site = l.object(flow.Wrapper, stmt, nil, append([]flow.Operand{call.Callee}, call.Args...)...); l.constantCall(e) {
			site.OnHeap = flow.No
		}
	}
	l.Flow(keeper, value, step(move, stmt))
}

// constantCall reports whether a wrapper for e would have nothing to capture.
func (l *lowerer) constantCall(e *ast.CallExpr) bool {
	name, _ := ast.Unparen(e.Fun).(*ast.Ident)
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && l.Info.Selections[selector] == nil {
		name = selector.Sel
	}
	_, static := l.Info.Uses[name].(*types.Func)
	for _, arg := range e.Args {
		static = static && l.isStatic(arg)
	}
	return static
}
