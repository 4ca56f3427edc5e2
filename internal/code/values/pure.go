package values

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Inputs returns the operands, free of calls and not constant, that e is computed from. It fails
// unless e is a pure computation: it changes nothing, and gives equal values as long as those
// operands, and what they directly refer to, stay the same. It may allocate or panic.
func (v *Values) Inputs(e ast.Expr) (inputs []ast.Expr, ok bool) {
	if !v.collect(e, &inputs) {
		return nil, false
	}
	return inputs, len(v.effects.Writers(e, v.memory(inputs))) == 0
}

func (v *Values) collect(e ast.Expr, inputs *[]ast.Expr) bool {
	if tv := v.info.Types[e]; tv.Value != nil || tv.IsNil() {
		return true
	}
	all := func(operands ...ast.Expr) bool {
		return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return !v.collect(e, inputs) })
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return all(e.X, e.Y)
	case *ast.CallExpr:
		if _, converts := typed.Converted(v.info, e); converts {
			return isShallow(v.info.TypeOf(e)) && all(e.Args...)
		}
		if v.effects.Builtin(e) != "" {
			break
		}
		if selector, isMethod := typed.MethodOf(v.info, e); isMethod && !v.isOwnMethod(selector, inputs) {
			return false
		}
		return v.isPureCall(e, nil) && all(e.Args...)
	case *ast.FuncLit, *ast.CompositeLit:
		return false
	}
	*inputs = append(*inputs, e)
	return v.effects.CreatesNothing(e) && isShallow(v.info.TypeOf(e))
}

// isOwnMethod collects the receiver of a method, unless that is promoted from memory further away.
func (v *Values) isOwnMethod(selector *ast.SelectorExpr, inputs *[]ast.Expr) bool {
	return len(v.info.Selections[selector].Index()) == 1 && v.collect(selector.X, inputs)
}

// memory returns what the inputs of a pure computation read.
func (v *Values) memory(inputs []ast.Expr) (region effects.Region) {
	for _, input := range inputs {
		if v.isFixedGlobal(input) {
			continue
		}
		region = append(region, v.effects.Reads(input)...)
		if !isFlat(v.info.TypeOf(input)) {
			region = append(region, v.effects.Elements(input)...)
		}
		if is.Named(v.info.TypeOf(input), "bytes", "Buffer") { // the program may hold a slice of its content
			region = append(region, effects.Pointees(types.Typ[types.Byte])...)
		}
	}
	return region
}

// isFlat reports whether a value of type t refers to nothing that can change.
func isFlat(t types.Type) bool {
	if isImmutable(t) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Array:
		return isFlat(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !isFlat(field.Type()) })
	}
	return false
}

// immutable holds the standard types that nothing changes once they are in use. A Regexp has Longest.
var immutable = map[string]string{"time": "Time", "strings": "Replacer", "encoding/base64": "Encoding"}

func isImmutable(t types.Type) bool {
	name := typed.Name(t)
	if name == nil || name.Pkg() == nil || immutable[name.Pkg().Path()] != name.Name() {
		return false
	}
	return is.A[*types.Pointer](t) != is.From("time", name)
}

// isShallow reports whether a pure function can read a value of type t without following more than
// one reference. Of a struct it reads only the flat fields.
func isShallow(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Slice:
		return isFlat(under.Elem())
	case *types.Pointer:
		return is.Struct(under.Elem())
	}
	return isFlat(t) || is.Struct(t)
}

// isPureCall reports whether the result of call depends on its operands alone, and it changes
// nothing else. The functions in entered are under examination.
func (v *Values) isPureCall(call *ast.CallExpr, entered []*types.Func) bool {
	fn := typed.Callee(v.info, call)
	switch {
	case fn == nil:
		return false
	case fn.Pkg() == v.pass.Pkg && !effects.Calculates(fn):
		return v.isPureFunc(fn.Origin(), entered)
	case is.From("time", fn) && slices.Contains(readClockOrZone, fn.Name()):
		return false
	}
	for i, arg := range call.Args {
		if !v.isPlainArgument(v.info.TypeOf(arg), typed.Parameter(v.info, call, i)) {
			return false
		}
	}
	return effects.Calculates(fn)
}

// readClockOrZone holds the functions of package time that read the clock or the variable Local.
var readClockOrZone = []string{"Now", "Since", "Until", "Local", "Parse", "Unix", "UnixMicro", "UnixMilli"}

// isPlainArgument reports whether a standard function, given a t, runs none of the program's code.
func (v *Values) isPlainArgument(t, parameter types.Type) bool {
	switch {
	case parameter == nil || is.A[*types.Signature](t.Underlying()):
		return false
	case !types.IsInterface(parameter):
		return true
	case is.BuilderOrBuffer(t), is.Named(t, "time", "Duration"), is.Bytes(t):
		return true
	}
	isScalar := isFlat(t) && is.A[*types.Basic](t.Underlying())
	return isScalar && types.NewMethodSet(t).Len() == 0 && !v.effects.MethodsVary(t)
}

// isPureFunc reports whether a function of the package reads only its operands, their flat fields
// and elements, and variables that never change. Whether it writes to them is not its question.
func (v *Values) isPureFunc(fn *types.Func, entered []*types.Func) bool {
	decl, visible := v.effects.Decl(fn)
	if pure, known := v.pure.Load(fn); known {
		return pure.(bool)
	}
	if !visible || slices.Contains(entered, fn) {
		return false
	}
	pure := true
	ast.Inspect(effects.Body(decl).Node(), func(n ast.Node) bool {
		pure = pure && v.keepsPure(n, append(entered, fn))
		return pure
	})
	v.pure.Store(fn, pure)
	return pure
}

func (v *Values) keepsPure(n ast.Node, entered []*types.Func) bool {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.DeferStmt, *ast.SelectStmt, *ast.SendStmt, *ast.FuncLit, *ast.TypeAssertExpr:
		return false
	case *ast.UnaryExpr:
		return n.Op != token.ARROW
	case *ast.RangeStmt:
		_, isCounted := v.paths.Iterations(n)
		return isCounted && !is.A[*types.Map](v.effects.Core(n.X)) // whose order is random
	case *ast.SelectorExpr:
		selection := v.info.Selections[n]
		if selection == nil {
			return true
		}
		return len(selection.Index()) == 1 && (selection.Kind() != types.FieldVal || isFlat(selection.Type()))
	case *ast.Ident:
		variable, ok := v.info.Uses[n].(*types.Var)
		return !ok || !is.Global(variable) || v.neverChanges(variable)
	case *ast.CallExpr:
		if fun := v.info.Types[n.Fun]; fun.IsType() {
			return isShallow(fun.Type) && !is.Kind(v.info.TypeOf(n.Args[0]), types.UnsafePointer)
		}
		if builtin := v.effects.Builtin(n); builtin != "" {
			return slices.Contains([]string{"len", "min", "max", "append", "copy", "make", "new"}, builtin)
		}
		return v.isPureCall(n, entered)
	}
	return true
}

// neverChanges reports whether a package-level variable, and all that it refers to, stays as initialized.
func (v *Values) neverChanges(variable *types.Var) bool {
	if variable.Pkg() != v.pass.Pkg {
		return isImmutable(variable.Type()) && is.From("encoding/base64", variable)
	}
	return isFlat(variable.Type()) && v.effects.Fixed(variable)
}

func (v *Values) isFixedGlobal(e ast.Expr) bool {
	variable, ok := typed.Object(v.info, e).(*types.Var)
	return ok && is.Global(variable) && v.neverChanges(variable)
}
