package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/typed"
)

func (l *lowerer) assign(lhs, rhs []ast.Expr, stmt ast.Node) {
	values := l.values(rhs, func(i int) types.Type { return l.Info.TypeOf(lhs[i]) }, stmt)
	for i, e := range lhs {
		value := flow.Operand{Value: flow.Value{Kind: flow.Nil}}
		if len(values) > 0 {
			value = values[i]
		}
		if len(lhs) == len(rhs) && l.staysInPlace(e, rhs[i]) {
			value.Cell = flow.None
		}
		l.store(e, value, stmt)
	}
}

// store assigns a value to e.
func (l *lowerer) store(e ast.Expr, value flow.Operand, stmt ast.Node) {
	e = ast.Unparen(e)
	l.remember(e, value.Value)
	if name, ok := e.(*ast.Ident); ok {
		switch v := l.lookup(name); {
		case name.Name == "_":
		case v == nil:
			l.Flow(flow.Heap, value, step(flow.StoredGlobal, e))
		case v.obj.Pos() == name.Pos():
			l.Cells[v.cell].Hold(value.Value)
			l.Flow(v.cell, value, step(flow.Assigned, e))
		default:
			l.rebind(v, value.Value, e.Pos())
			l.Flow(v.cell, value, step(flow.Assigned, e))
		}
		return
	}
	if index, ok := e.(*ast.IndexExpr); ok {
		if m, ok := typed.Core(l.Info.TypeOf(index.X)).(*types.Map); ok {
			l.expr(index.X)
			l.Flow(flow.Heap, l.valueAs(index.Index, m.Key(), stmt), step(flow.StoredInMap, e))
			l.Flow(flow.Heap, value, step(flow.StoredInMap, e))
			l.mayAllocate(flow.Insertion, e, l.Info.TypeOf(index.X), flow.NoRoom)
			return
		}
	}
	destination := l.expr(e)
	if v := l.enclosingVariable(e); v != nil {
		l.rebind(v, flow.Value{}, e.Pos())
		l.Flow(v.cell, value, step(flow.Assigned, e))
		return
	}
	l.Flow(flow.Written, destination.Deref(-1), step(flow.StoredIndirect, e))
	move := flow.StoredIndirect
	if selector, ok := e.(*ast.SelectorExpr); ok && l.Info.Selections[selector] == nil {
		move = flow.StoredGlobal
	}
	l.Flow(flow.Heap, value, step(move, e))
}

// values evaluates expressions, or one with several results, for assignment to the given types.
func (l *lowerer) values(list []ast.Expr, to func(int) types.Type, owner ast.Node) []flow.Operand {
	if len(list) == 1 {
		if tuple, ok := l.Info.TypeOf(list[0]).(*types.Tuple); ok {
			values := l.tuple(ast.Unparen(list[0]), tuple)
			for i := range values {
				values[i] = l.convert(values[i], list[0], tuple.At(i).Type(), to(i), owner)
			}
			return values
		}
	}
	values := make([]flow.Operand, len(list))
	for i, e := range list {
		values[i] = l.valueAs(e, to(i), owner)
	}
	return values
}

// tuple evaluates a call with several results, or an expression in its comma-ok form.
func (l *lowerer) tuple(e ast.Expr, tuple *types.Tuple) []flow.Operand {
	if call, ok := e.(*ast.CallExpr); ok {
		return l.call(call, used)
	}
	return []flow.Operand{l.pointersOf(l.expr(e), tuple.At(0).Type()), {}}
}

func (l *lowerer) arguments(call *ast.CallExpr, sig *types.Signature) []flow.Operand {
	return l.values(call.Args, func(i int) types.Type { return inline.ParameterType(sig, i, call.Ellipsis.IsValid()) }, call)
}

// staysInPlace reports whether an assignment only moves a pointer within the object that holds it,
// as in p.a = p.b or p.buf = p.buf[n:].
func (l *lowerer) staysInPlace(dst, src ast.Expr) bool {
	if !types.Identical(l.Info.TypeOf(src), l.Info.TypeOf(dst)) {
		return false
	}
	switch src := ast.Unparen(src).(type) {
	case *ast.SliceExpr:
		through := l.soleIndirection(dst)
		return through != nil && through == l.soleIndirection(src.X) && !is.Array(typed.Core(l.Info.TypeOf(src.X)))
	case *ast.SelectorExpr:
		dst, ok := ast.Unparen(dst).(*ast.SelectorExpr)
		fields := ok && l.isField(src) && l.isField(dst)
		return fields && l.same(dst.X, src.X)
	case *ast.IndexExpr:
		dst, ok := ast.Unparen(dst).(*ast.IndexExpr)
		if !ok {
			return false
		}
		_, isMap := typed.Core(l.Info.TypeOf(src.X)).(*types.Map)
		elements := !isMap && l.inert(dst.Index) && l.inert(src.Index)
		return elements && l.same(dst.X, src.X)
	}
	return false
}

func (l *lowerer) isField(e *ast.SelectorExpr) bool {
	selection := l.Info.Selections[e]
	return selection != nil && selection.Kind() == types.FieldVal
}

// soleIndirection returns p if e is *p or p.f, for a pointer variable p.
func (l *lowerer) soleIndirection(e ast.Expr) types.Object {
	var x ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		x = e.X
	case *ast.SelectorExpr:
		if !l.isField(e) || len(l.Info.Selections[e].Index()) > 1 {
			return nil
		}
		x = e.X
	}
	if name, ok := ast.Unparen(x).(*ast.Ident); ok {
		if _, pointer := typed.Pointee(l.Info.TypeOf(name)); pointer {
			return l.Info.Uses[name]
		}
	}
	return nil
}

func (l *lowerer) same(a, b ast.Expr) bool {
	return l.inert(a) && types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

// inert reports whether evaluating e calls nothing and receives nothing.
func (l *lowerer) inert(e ast.Expr) bool {
	inert := true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			fun := l.Info.Types[n.Fun]
			measures := fun.IsBuiltin() && is.Basic(typed.Core(l.Info.TypeOf(n)), types.IsInteger)
			inert = inert && (fun.IsType() || measures)
		case *ast.UnaryExpr:
			inert = inert && n.Op != token.ARROW
		}
		return inert
	})
	return inert
}
