package lower

import (
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// A resultUse says whether anything receives the results of a call.
type resultUse bool

const (
	used      resultUse = true
	discarded resultUse = false
)

// call evaluates a call, a conversion or a built-in function.
func (l *lowerer) call(e *ast.CallExpr, use resultUse) []flow.Operand {
	fun := l.Info.Types[e.Fun]
	switch {
	case fun.IsType():
		return []flow.Operand{l.conversion(e)}
	case fun.IsBuiltin():
		return []flow.Operand{l.builtin(e)}
	}
	sig := typed.Core(fun.Type).(*types.Signature)
	call := flow.Call{Scope: l.scope, Depth: l.depth, When: l.when(e.Lparen), OnFailure: l.onFailure(e, sig), Node: e}
	if selector, ok := typed.MethodOf(l.Info, e); ok {
		selection := l.Info.Selections[selector]
		receiver, t := l.receiver(selector, selection)
		call.Args = append(make([]flow.Operand, 0, 1+len(e.Args)), receiver)
		// A method of a type parameter is neither: it is found in the dictionary.
		if is.Interface(t) {
			call.Method, call.Callee.Value = selection.Obj().Id(), l.forwarded(selector.X)
			call.IO = is.IOContract(selection.Obj().(*types.Func))
		} else if !types.IsInterface(t) {
			call.Callee = l.funcValue(selection.Obj().(*types.Func))
		}
	} else {
		l.callee = typed.Uninstantiated(l.Info, e.Fun)
		call.Callee = l.expr(e.Fun)
	}
	if call.Callee.Value.Kind == flow.Function {
		l.instantiate(&call, e)
	}
	if l.compilerCall(e, call.Callee.Value.Func) {
		return nil
	}
	call.Args = append(call.Args, l.pack(e, sig, l.arguments(e, sig))...)

	var results []flow.Operand
	if use == used {
		for result := range sig.Results().Variables() {
			cell := l.cell(flow.Temporary)
			l.Cells[cell].Opaque = true // until the call is inlined
			call.Results = append(call.Results, cell)
			results = append(results, l.pointersOf(flow.Operand{Cell: cell, Value: flow.AliasOf(cell)}, result.Type()))
		}
	}
	l.Calls = append(l.Calls, call)
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && call.Method != "" && call.Callee.Value.Kind == flow.Opaque {
		l.noteLooped(selector.X)
	}
	return results
}

// instantiate notes the type arguments of a call of a generic function, or of a method of a generic type.
func (l *lowerer) instantiate(call *flow.Call, e *ast.CallExpr) {
	fun := typed.Uninstantiated(l.Info, e.Fun)
	name, _ := fun.(*ast.Ident)
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	fn, ok := l.Info.Uses[name].(*types.Func)
	var args *types.TypeList
	switch {
	case !ok:
	case fn.Origin().Signature().RecvTypeParams() != nil:
		receiver, _ := typed.Pointee(fn.Signature().Recv().Type())
		args = types.Unalias(receiver).(*types.Named).TypeArgs()
	case fn.Signature().TypeParams() != nil:
		args = l.Info.Instances[name].TypeArgs
	}
	call.LargeTypeArg = l.Layout.AnyLarge(args)
	for i := range args.Len() {
		var arg flow.TypeArg // an interface is not boxed again
		if t := args.At(i); !is.Interface(t) {
			arg.Boxing = l.Layout.Boxing(t)
		}
		if arg.Boxing == target.ByTypeArgument {
			arg.Param = l.typeParameter(args.At(i))
		}
		call.TypeArgs = append(call.TypeArgs, arg)
	}
}

// compilerCall applies the escape rules that the compiler attaches to particular callees. It reports
// whether they replace the call.
func (l *lowerer) compilerCall(e *ast.CallExpr, callee *flow.Func) bool {
	switch {
	case callee == nil:
	case callee.UintptrTo != flow.None:
		for _, arg := range e.Args {
			_, converted := typed.Converted(l.Info, ast.Unparen(arg))
			if converted && is.Kind(typed.Core(l.Info.TypeOf(arg)), types.Uintptr) && l.inert(arg) {
				l.Flow(callee.UintptrTo, l.hiddenPointer(arg), step(flow.Passed, e))
			}
		}
	case callee.Name == "abi.EscapeNonString" && typeutil.StaticCallee(l.Info, e).Pkg().Path() == "internal/abi":
		l.Flow(flow.Unsure, l.value(e.Args[0]), step(flow.Passed, e))
		return true
	}
	return false
}

// pack puts the trailing arguments of a variadic call into a slice.
func (l *lowerer) pack(e *ast.CallExpr, sig *types.Signature, args []flow.Operand) []flow.Operand {
	if !sig.Variadic() || e.Ellipsis.IsValid() {
		return args
	}
	last := sig.Params().Len() - 1
	var slice flow.Operand
	if len(args) > last {
		slice = l.array(flow.Variadic, e, sig.Params().At(last).Type(), int64(len(args)-last), args[last:]...)
	}
	return append(args[:last], slice)
}

func (l *lowerer) builtin(e *ast.CallExpr) flow.Operand {
	name := typeutil.Callee(l.Info, e).Name()
	switch name {
	case "new":
		var contents flow.Operand
		if !l.Info.Types[e.Args[0]].IsType() {
			contents = l.value(e.Args[0])
		}
		t, _ := typed.Pointee(l.Info.TypeOf(e))
		return l.newObject(e, t, contents)
	case "make":
		return l.make(e)
	case "Sizeof", "Alignof", "Offsetof":
		return flow.Operand{}
	}
	sig, ok := l.Info.TypeOf(e.Fun).(*types.Signature)
	if !ok {
		return flow.Operand{}
	}
	if name == "len" {
		l.measure(e.Args[0])
		return flow.Operand{}
	}
	args := l.arguments(e, sig)
	switch name {
	case "append":
		return l.append(e, args)
	case "copy":
		l.Flow(flow.Written, args[0], step(flow.StoredIndirect, e))
		l.leakElements(e, args[1], sig.Params().At(1).Type())
	case "clear":
		l.Flow(flow.Written, args[0], step(flow.StoredIndirect, e))
	case "panic":
		l.Flow(flow.Heap, args[0], step(flow.Panicked, e))
	case "recover":
		l.mayAllocate(flow.Recovery, e, nil, flow.Branch).Cold = true
	case "min", "max":
		return l.join(e, args...)
	case "Add", "Slice", "SliceData", "String", "StringData":
		return args[0].Deref(0)
	}
	return flow.Operand{}
}

// append may move the slice to the heap, so all that it holds or is given escapes.
func (l *lowerer) append(e *ast.CallExpr, args []flow.Operand) flow.Operand {
	t := l.Info.TypeOf(e)
	l.Flow(flow.Written, args[0], step(flow.Appended, e))
	l.leakElements(e, args[0], t)
	for _, arg := range args[1:] {
		if e.Ellipsis.IsValid() {
			l.leakElements(e, arg, t)
		} else {
			l.Flow(flow.Heap, arg, step(flow.Appended, e))
		}
	}
	l.mayAllocate(flow.Growth, e, t, flow.NoRoom)
	return args[0].Deref(0)
}

func (l *lowerer) leakElements(e *ast.CallExpr, slice flow.Operand, t types.Type) {
	if t, ok := typed.Core(t).(*types.Slice); ok {
		l.Flow(flow.Heap, l.pointersOf(slice.Deref(1), t.Elem()), step(flow.Appended, e))
	}
}

func (l *lowerer) make(e *ast.CallExpr) flow.Operand {
	size := constant.MakeInt64(0)
	for _, arg := range e.Args[1:] {
		l.expr(arg)
		size = l.Info.Types[arg].Value
	}
	var count int64
	known := size != nil
	if known {
		count, known = constant.Int64Val(constant.ToInt(size))
	}
	t := l.Info.TypeOf(e)
	pointer, site := l.object(flow.Literal, e, t)
	site.Source.Length = count
	switch core := typed.Core(t).(type) {
	case *types.Chan:
		site.OnStack = flow.Yes
	case *types.Map:
		if !known {
			site.OnStack, site.Condition = flow.Unknown, flow.ManyEntries
		} else if count > stackMapEntries {
			site.OnStack = flow.Yes
		}
	case *types.Slice:
		shape := l.Layout.Shape(core.Elem())
		switch {
		case !known:
			site.OnStack, site.Condition = flow.Unknown, flow.TooLong
		case shape.Generic:
			site.OnStack, site.Condition = flow.Unknown, flow.TypeArgument
		default:
			l.limitLength(site, shape, count)
		}
	}
	return pointer
}

// limitLength applies what the length of a slice's array decides.
func (l *lowerer) limitLength(site *flow.Site, elem target.Shape, length int64) {
	length = min(length, target.MaxStackObject+1)
	elem.Size, elem.Bound = elem.Size*length, elem.Bound*length
	l.Holds = l.Holds || elem.Generic
	l.limitSize(site, elem, target.MaxStackObject)
}
