package escape

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// iterator advises on a method value that is returned as an iterator, and on a loop over one.
func (f *finder) iterator(site *flow.Site) advice {
	switch node := site.Source.Node.(type) {
	case *ast.RangeStmt:
		if callee := typed.Callee(f.TypesInfo, ast.Unparen(node.X)); callee != nil {
			return f.returnedIterator(callee.Origin())
		}
	case *ast.SelectorExpr:
		decl, ok := f.Syntax.(*ast.FuncDecl)
		if ok && f.cursor(node).Parent().Node() == decl.Body.List[len(decl.Body.List)-1] {
			return f.returnedIterator(f.Object)
		}
	}
	return advice{}
}

// returnedIterator advises on a method value that a function hands out as an iterator:
//
//	return r.each      =>  return func(yield func(int) bool) { r.each(yield) }
//
// The compiler sees through a literal that an inlined call returns, but not through a method value.
// So each loop over the method value allocates its body, and the variables that the body assigns.
func (f *finder) returnedIterator(fn *types.Func) advice {
	decl := f.Survey.Body(fn)
	if decl == nil || len(decl.Body.List) == 0 {
		return advice{}
	}
	stmt, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt)
	if !ok || len(stmt.Results) != 1 {
		return advice{}
	}
	value, _ := stmt.Results[0].(*ast.SelectorExpr)
	method, yield := f.iteratorMethod(value)
	if method == nil {
		return advice{}
	}
	f.Survey.Depend(f.Syntax.Pos(), method)
	const literalCost = 15 // to the inliner
	switch {
	case types.IsInterface(fn.Signature().Results().At(0).Type()):
		return advice{} // no loop can see through that either
	case f.Model.InliningCost(fn)+literalCost > inline.Budget:
		return advice{} // callers would not see the literal either
	case f.Model.Retains(method, 1) != model.No:
		return advice{} // the body would escape all the same
	}
	fix := f.source.Fix(f.cursor(value), "Return a func literal")
	fix.Replace(value, "func(yield "+fix.Type(yield)+") { "+f.source.Text(value)+"(yield) }")
	return proven("let "+fn.Name()+" return a func literal that calls "+model.Text(value), finding.AsClear, fix.Build())
}

// iteratorMethod returns the method of an iterator x.m, and the type of its parameter, if x would be
// the same when it is called as when it is bound.
func (f *finder) iteratorMethod(value *ast.SelectorExpr) (method *types.Func, yield types.Type) {
	selection := f.TypesInfo.Selections[value]
	if selection == nil || selection.Kind() != types.MethodVal || len(selection.Index()) > 1 {
		return nil, nil
	}
	method, operand := selection.Obj().(*types.Func), f.Effects.Var(value.X)
	_, byPointer := typed.Pointee(method.Signature().Recv().Type())
	switch _, isPointer := typed.Pointee(selection.Recv()); {
	case operand == nil, operand.Name() == "yield", !f.Effects.Fixed(operand):
		return nil, nil
	case byPointer != isPointer, types.IsInterface(selection.Recv()):
		return nil, nil
	case !isPointer && !f.capturedByValue(operand):
		return nil, nil // the literal would move it to the heap
	}
	signature := selection.Type().(*types.Signature)
	if signature.Params().Len() != 1 || signature.Results().Len() != 0 {
		return nil, nil
	}
	yield = signature.Params().At(0).Type()
	if callback, ok := yield.(*types.Signature); !ok || callback.Results().Len() != 1 || !is.Kind(callback.Results().At(0).Type(), types.Bool) {
		return nil, nil
	}
	return method, yield
}

func (f *finder) capturedByValue(v *types.Var) bool {
	size, known := f.Model.Sizeof(v.Type())
	return known && size <= target.MaxCaptureCopy
}
