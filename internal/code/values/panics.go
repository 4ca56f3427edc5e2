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

// CanPanic reports whether evaluating e may panic. Unlike package effects, it knows the standard
// functions that never do, and the pointers that the function has followed before.
func (v *Values) CanPanic(e ast.Expr) bool {
	some := func(list ...ast.Expr) bool { return slices.ContainsFunc(list, v.CanPanic) }
	if v.effects.Inert(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return e.Op != token.ADD || some(e.X, e.Y)
	case *ast.SelectorExpr:
		selection := v.info.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal || len(selection.Index()) > 1 {
			return true
		}
		return some(e.X) || selection.Indirect() && !v.wasFollowed(e.X)
	case *ast.CallExpr:
		return !v.neverPanics(e) || some(e.Args...)
	}
	parts, creates := v.parts(e)
	if m, ok := v.effects.Core(e).(*types.Map); ok && typed.Holds(m.Key(), types.IsInterface) {
		return true
	}
	return !creates || some(parts...)
}

// neverPanics reports whether call returns whatever its arguments are.
func (v *Values) neverPanics(call *ast.CallExpr) bool {
	if v.info.Types[call.Fun].IsType() {
		return is.Basic(v.info.TypeOf(call), types.IsString|types.IsNumeric) || is.A[*types.Slice](v.effects.Core(call))
	}
	fn := typed.Callee(v.info, call)
	switch builtin := v.effects.Builtin(call); {
	case builtin == "make":
		if len(call.Args) == 3 && !v.fitsCapacity(call.Args[1], call.Args[2]) {
			return false
		}
		return is.A[*types.Map](v.effects.Core(call)) || !slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool {
			return v.info.Types[size].Value == nil && v.effects.Builtin(size) != "len"
		})
	case builtin != "":
		return builtin == "len"
	case !effects.Calculates(fn) || fn.Signature().Recv() != nil:
		return false
	case fn.Name() == "Repeat":
		const modest = 4096
		count, ok := typed.Integer(v.info, call.Args[1])
		return ok && 0 <= count && count <= modest
	case fn.Name() == "FormatInt", fn.Name() == "FormatUint":
		base, _ := typed.Integer(v.info, call.Args[1])
		return 2 <= base && base <= 36
	case is.From("strconv", fn):
		return fn.Name() == "Itoa" || fn.Name() == "Quote"
	case is.From("encoding/hex", fn):
		return fn.Name() == "EncodeToString"
	}
	return fn.Name() != "NewReplacer" && slices.Contains(forgiving, fn.Pkg().Path())
}

// fitsCapacity reports whether length is visibly at most capacity. The compiler checks two constants.
func (v *Values) fitsCapacity(length, capacity ast.Expr) bool {
	n, isConstant := typed.Integer(v.info, length)
	return isConstant && (n == 0 || v.info.Types[capacity].Value != nil) || v.effects.Same(length, capacity)
}

// forgiving holds the packages whose known functions accept any argument, but for those named above.
var forgiving = []string{"bytes", "errors", "fmt", "html", "net/url", "path", "path/filepath", "strings"}

// wasFollowed reports whether pointer is a variable that never changes, and a field was selected
// through it on every path that leads here.
func (v *Values) wasFollowed(pointer ast.Expr) bool {
	variable := v.effects.Var(pointer)
	if !v.isLocal(pointer) || !v.effects.Fixed(variable) {
		return false
	}
	const nearby = 32
	uses := v.effects.UsesBetween(variable, variable.Pos(), pointer.Pos())
	return slices.ContainsFunc(uses[:min(len(uses), nearby)], func(use effects.Use) bool {
		selector, _ := use.Ident.Parent().Node().(*ast.SelectorExpr)
		selection := v.info.Selections[selector]
		if selection == nil || selection.Kind() != types.FieldVal {
			return false
		}
		stmt := use.Ident
		for ; !is.A[ast.Stmt](stmt.Node()); stmt = stmt.Parent() {
			if e, ok := stmt.Node().(ast.Expr); ok && v.info.Types[e].Value != nil {
				return false // as in len(p.array), which evaluates nothing
			}
		}
		branch, isIf := stmt.Node().(*ast.IfStmt)
		isDone := stmt.Node().End() <= pointer.Pos() || isIf && !is.Inside(pointer.Pos(), branch.Cond)
		return isDone && v.paths.Dominates(selector.Pos(), pointer.Pos())
	})
}
