package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// OnHeap reports whether e is known to refer to nothing on a stack, that of a caller included. Only
// then does it cost nothing to hand e to code that keeps it.
func OnHeap(p *check.Pass, e ast.Expr) bool {
	return (&tracer{p, map[*types.Var]int{}}).onHeap(e, 0)
}

// LivesOnHeap is OnHeap for the address of e.
func LivesOnHeap(p *check.Pass, e ast.Expr) bool {
	return (&tracer{p, map[*types.Var]int{}}).livesOnHeap(e)
}

// A tracer follows a value back to where it comes from.
type tracer struct {
	*check.Pass
	entered map[*types.Var]int // with the dereferences that were asked about
}

// maxTraced bounds the variables that one question follows.
const maxTraced = 16

// onHeap is OnHeap for what lies so many dereferences behind e.
func (t *tracer) onHeap(e ast.Expr, derefs int) bool {
	if t.TypesInfo.Types[e].Value != nil || is.Basic(t.TypesInfo.TypeOf(e), types.IsNumeric|types.IsBoolean) {
		return true
	}
	if v := t.Effects.Var(e); v != nil {
		return is.Global(v) || t.holdsHeap(v, derefs)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		if is.A[*types.Array](t.Effects.Core(e.X)) {
			return t.livesOnHeap(e.X)
		}
		return t.onHeap(e.X, derefs)
	case *ast.StarExpr:
		return t.onHeap(e.X, derefs+1)
	case *ast.SelectorExpr:
		selection := t.TypesInfo.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal {
			return false
		}
		if is.A[*types.Pointer](t.Effects.Core(e.X)) {
			derefs++
		}
		return t.onHeap(e.X, derefs)
	case *ast.IndexExpr:
		return t.elementsOnHeap(e.X, derefs)
	case *ast.UnaryExpr:
		if e.Op == token.AND && !is.A[*ast.CompositeLit](ast.Unparen(e.X)) {
			return t.livesOnHeap(e.X)
		}
	case *ast.CallExpr:
		if t.Effects.Builtin(e) == "append" {
			return t.onHeap(e.Args[0], 0)
		}
		if fun := t.TypesInfo.Types[e.Fun]; !fun.IsType() && !fun.IsBuiltin() {
			return t.returnsHeap(e)
		}
		if from, ok := typed.Converted(t.TypesInfo, e); ok && types.Identical(t.TypesInfo.TypeOf(from).Underlying(), t.TypesInfo.TypeOf(e).Underlying()) {
			return t.onHeap(from, derefs)
		}
	}
	return t.Model.AlwaysEscapes(e)
}

func (t *tracer) elementsOnHeap(container ast.Expr, derefs int) bool {
	switch t.Effects.Core(container).(type) {
	case *types.Map, *types.Chan:
		return true // whatever is put there escapes
	case *types.Array:
		return t.onHeap(container, derefs)
	case *types.Slice, *types.Pointer:
		return t.onHeap(container, derefs+1)
	}
	return false
}

// livesOnHeap reports whether the storage that e denotes is that of a package-level variable, or of
// an object on the heap.
func (t *tracer) livesOnHeap(e ast.Expr) bool {
	if v := t.Effects.Var(e); v != nil {
		return is.Global(v) || t.Model.VarAlwaysEscapes(v)
	}
	field, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if ok && is.A[*types.Pointer](t.Effects.Core(field.X)) {
		return t.onHeap(field.X, 0)
	}
	return ok && t.livesOnHeap(field.X)
}

// returnsHeap reports whether call is not inlined, and can return no part of an operand that is on a stack.
func (t *tracer) returnsHeap(call *ast.CallExpr) bool {
	fn, operands := typeutil.StaticCallee(t.TypesInfo, call), call.Args
	if method, ok := typed.MethodOf(t.TypesInfo, call); ok {
		operands = append([]ast.Expr{method.X}, operands...)
	} else if fn == nil {
		operands = append([]ast.Expr{call.Fun}, operands...)
	}
	if fn != nil && t.Model.Inlinable(fn) {
		return false
	}
	if fn == nil && !is.A[*ast.SelectorExpr](operands[0]) && !t.isParameter(operands[0]) {
		return false // the compiler may see what the variable holds, and inline that
	}
	for i, operand := range operands {
		if fn != nil && !t.Model.ReachesResult(fn, min(i, len(typed.Inputs(fn))-1)) {
			continue
		}
		// A callee that the compiler does not know makes its operands escape.
		if isUnknown := fn == nil && i > 0; !isUnknown && !t.onHeap(operand, 0) {
			return false
		}
	}
	return true
}

func (t *tracer) isParameter(e ast.Expr) bool {
	v := t.Effects.Var(e)
	return v != nil && v.Kind() == types.ParamVar
}

// holdsHeap is onHeap for all the values that a local variable or a parameter is given.
func (t *tracer) holdsHeap(v *types.Var, derefs int) bool {
	if asked, ok := t.entered[v]; ok {
		return asked <= derefs
	}
	def, declared := t.Effects.Def(v)
	if t.entered[v] = derefs; !declared || len(t.entered) > maxTraced || t.Effects.Access(v).Has(effects.Addressed) {
		return false
	}
	if decl, ok := t.Paths.Decl(v.Pos()).(*ast.FuncDecl); ok {
		fn := t.TypesInfo.Defs[decl.Name].(*types.Func)
		if i := slices.Index(typed.Inputs(fn), v); i >= 0 && t.Model.AlwaysLeaks(fn, i, derefs) {
			return !t.isReassigned(v, derefs)
		}
	}
	return t.isGivenHeap(def, derefs) && !t.isReassigned(v, derefs)
}

// isReassigned reports whether an assignment may give v something on a stack.
func (t *tracer) isReassigned(v *types.Var, derefs int) bool {
	return slices.ContainsFunc(t.Effects.Uses(v), func(use effects.Use) bool {
		return use.Access.Has(effects.Written) && !t.isGivenHeap(use.Part, derefs)
	})
}

// isGivenHeap is onHeap for the value that is assigned to target.
func (t *tracer) isGivenHeap(target inspector.Cursor, derefs int) bool {
	_, i := target.ParentEdge()
	switch parent := target.Parent().Node().(type) {
	case *ast.AssignStmt:
		return is.PlainAssignment(parent) && t.onHeap(parent.Rhs[min(i, len(parent.Rhs)-1)], derefs)
	case *ast.ValueSpec:
		return len(parent.Values) > 0 && t.onHeap(parent.Values[min(i, len(parent.Values)-1)], derefs)
	case *ast.RangeStmt:
		return t.elementsOnHeap(parent.X, derefs)
	}
	return false
}

// MayStartOnStack reports whether the slice e is a variable to which append may give 32 bytes of the
// stack. The compiler does that for one that starts empty, and not once a call's result is assigned to it.
func MayStartOnStack(p *check.Pass, e ast.Expr) bool {
	v := p.Effects.Var(e)
	if v == nil || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar {
		return false
	}
	if value, _ := p.Effects.Initializer(v); value != nil && HasRoom(p.TypesInfo, value) {
		return false
	}
	return slices.ContainsFunc(p.Effects.Uses(v), func(use effects.Use) bool {
		call, _ := use.Ident.Parent().Node().(*ast.CallExpr)
		return use.Ident.ParentEdgeKind() == edge.CallExpr_Args && p.Effects.Builtin(call) == "append" && !call.Ellipsis.IsValid()
	})
}
