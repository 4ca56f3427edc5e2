package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

var constantOperand = flow.Operand{Value: flow.Value{Kind: flow.Constant}}

// value evaluates e for its value.
func (l *lowerer) value(e ast.Expr) flow.Operand { return l.pointersOf(l.expr(e), l.Info.TypeOf(e)) }

// valueAs evaluates e for assignment to a type.
func (l *lowerer) valueAs(e ast.Expr, to types.Type, owner ast.Node) flow.Operand {
	t := l.Info.TypeOf(e)
	return l.convert(l.pointersOf(l.expr(e), t), e, t, to, owner)
}

// pointersOf drops the flow from an operand whose type has no pointers.
func (l *lowerer) pointersOf(o flow.Operand, t types.Type) flow.Operand {
	if o.Cell != flow.None && !l.Layout.Shape(t).Pointers {
		o.Cell, o.Derefs = flow.None, 0
	}
	return o
}

// expr returns where the value of e lies, so that one dereference fewer is its address.
func (l *lowerer) expr(e ast.Expr) flow.Operand {
	if name, ok := e.(*ast.Ident); ok {
		return l.name(name)
	}
	if l.Info.Types[e].Value != nil {
		return constantOperand
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.CallExpr:
		return l.call(e, used)[0]
	case *ast.StarExpr:
		return l.expr(e.X).Deref(1)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return l.address(e)
		}
		l.expr(e.X)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.IndexExpr:
		return l.index(e)
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		return l.slice(e)
	case *ast.TypeAssertExpr:
		return l.unbox(l.expr(e.X), l.Info.TypeOf(e.Type))
	case *ast.CompositeLit:
		return l.composite(e)
	case *ast.FuncLit:
		return l.funcLit(e)
	}
	return flow.Operand{}
}

func (l *lowerer) name(e *ast.Ident) flow.Operand {
	switch obj := l.Info.Uses[e].(type) {
	case *types.Const:
		return constantOperand
	case *types.Nil:
		return flow.Operand{Value: flow.Value{Kind: flow.Nil}}
	case *types.Func:
		called := l.callee != nil && l.callee.End() == e.End()
		if obj.Signature().TypeParams() != nil && !called && l.Layout.AnyLarge(l.Info.Instances[e].TypeArgs) {
			return flow.Operand{Value: flow.Value{Kind: flow.Hidden}} // its summary may not hold
		}
		return l.funcValue(obj)
	case *types.Var:
		if v := l.vars[obj]; v != nil {
			v.reads++
			l.capture(v)
			if v.smallIn != nil && is.Within(e, v.smallIn) && v.frame == l.frame {
				return flow.Operand{Cell: v.cell, Value: flow.Value{Kind: flow.Small}}
			}
			if l.Cells[v.cell].Opaque {
				return flow.Operand{Cell: v.cell}
			}
			return flow.Operand{Cell: v.cell, Value: flow.AliasOf(v.cell)}
		}
	}
	return flow.Operand{}
}

func (l *lowerer) funcValue(fn *types.Func) flow.Operand {
	sig := fn.Origin().Signature()
	if generic := sig.TypeParams() != nil || sig.RecvTypeParams() != nil; generic && l.Generic {
		l.Holds = true // the callee may
	}
	return flow.Operand{Value: flow.Value{Kind: flow.Function, Func: l.Func(fn)}}
}

func (l *lowerer) selector(e *ast.SelectorExpr) flow.Operand {
	selection := l.Info.Selections[e]
	switch {
	case selection == nil:
		return l.name(e.Sel)
	case selection.Kind() == types.FieldVal:
		return l.expr(e.X).Deref(target.Follow(selection.Recv(), selection.Index()).Derefs)
	case selection.Kind() == types.MethodVal:
		return l.methodValue(e, selection)
	case types.IsInterface(selection.Obj().(*types.Func).Signature().Recv().Type()):
		return flow.Operand{}
	}
	return l.funcValue(selection.Obj().(*types.Func))
}

// receiver evaluates the operand of a method as the method takes it, and returns the type that has
// the method.
func (l *lowerer) receiver(e *ast.SelectorExpr, selection *types.Selection) (flow.Operand, types.Type) {
	path, adjust := target.Receiver(selection.Recv(), selection.Obj().(*types.Func), selection.Index())
	operand := l.expr(e.X)
	if path.Fields > 0 || adjust != 0 {
		operand = operand.Deref(path.Derefs + adjust)
	}
	if adjust >= 0 {
		t := path.Type
		if adjust > 0 {
			t, _ = typed.Pointee(t)
		}
		return l.pointersOf(operand, t), path.Type
	}
	if path.Derefs == 0 {
		l.takeAddress(e.X)
	}
	return operand, path.Type
}

func (l *lowerer) address(e *ast.UnaryExpr) flow.Operand {
	if lit, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
		return l.newObject(e, l.Info.TypeOf(lit), l.value(lit))
	}
	operand := l.expr(e.X)
	l.takeAddress(e.X)
	return operand.Deref(-1)
}

func (l *lowerer) newObject(e ast.Expr, t types.Type, contents flow.Operand) flow.Operand {
	pointer, site := l.object(flow.Literal, e, t, contents)
	site.Source.Pointer = true
	l.limitSize(site, l.Layout.Shape(t), target.MaxStackObject)
	return pointer
}

func (l *lowerer) binary(e *ast.BinaryExpr) flow.Operand {
	t := l.Info.TypeOf(e)
	if is.ShortCircuit(e) {
		l.expr(e.X)
		if value := l.Info.Types[e.X].Value; value != nil && constant.BoolVal(value) == (e.Op == token.LOR) {
			l.Discard(e.Y.Pos(), e.Y.End())
		} else {
			l.expr(e.Y)
		}
		return flow.Operand{}
	}
	if is.Interface(l.Info.TypeOf(e.X)) || is.Interface(l.Info.TypeOf(e.Y)) {
		l.compared(e.X, l.Info.TypeOf(e.Y), e)
		l.compared(e.Y, l.Info.TypeOf(e.X), e)
		return flow.Operand{}
	}
	if e.Op != token.ADD || !mayBe(t, isString) {
		l.operandOnly(e.X)
		l.operandOnly(e.Y)
		if e.Op == token.AND || e.Op == token.REM || e.Op == token.SHR {
			return l.integer(e)
		}
		return flow.Operand{}
	}
	l.terms(e)
	return l.concatenation(e, t)
}

// compared evaluates e for comparison with a value of type other. If that is an interface it is
// boxed, which matters only if it is too large for the stack.
func (l *lowerer) compared(e ast.Expr, other types.Type, owner ast.Node) {
	if other != nil && l.Layout.Shape(l.Info.TypeOf(e)).Size > target.MaxStackBox {
		l.valueAs(e, other, owner)
	} else {
		l.expr(e)
	}
}

func (l *lowerer) index(e *ast.IndexExpr) flow.Operand {
	switch t := typed.Core(l.Info.TypeOf(e.X)).(type) {
	case *types.Signature:
		return l.expr(e.X)
	case *types.Map:
		l.expr(e.X)
		if is.Interface(t.Key()) {
			l.valueAs(e.Index, t.Key(), e)
		} else {
			l.operandOnly(e.Index)
		}
		return flow.Operand{} // what a map holds is on the heap already
	case *types.Array:
		l.expr(e.Index)
		return l.expr(e.X).Deref(0)
	}
	l.expr(e.Index)
	return l.expr(e.X).Deref(1)
}

func (l *lowerer) slice(e *ast.SliceExpr) flow.Operand {
	operand := l.expr(e.X)
	for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			l.expr(bound)
		}
	}
	if is.Array(typed.Core(l.Info.TypeOf(e.X))) {
		l.takeAddress(e.X)
		return operand.Deref(-1)
	}
	return operand.Deref(0)
}
