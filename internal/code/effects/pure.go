package effects

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Pure reports whether evaluating e changes nothing and waits for nothing: it calls no function,
// other than built-ins such as len, and receives from no channel. It may panic or allocate.
func (x *Index) Pure(e ast.Expr) bool { return !x.evaluates(e, x.acts) }

// CanPanic reports whether evaluating e may panic. Any call of a function may.
func (x *Index) CanPanic(e ast.Expr) bool { return x.evaluates(e, x.panics) }

// Inert reports whether e may be evaluated more often, less often or not at all: it is pure and
// cannot panic. Whether its value stays the same is a question for MayChange.
func (x *Index) Inert(e ast.Expr) bool { return x.Pure(e) && !x.CanPanic(e) }

// CanRepeat reports whether evaluating e twice in a row is as good as once: it only reads, and not from a map,
// which takes too long.
func (x *Index) CanRepeat(e ast.Expr) bool {
	return x.CreatesNothing(e) && !x.evaluates(e, func(e ast.Expr) bool {
		index, ok := e.(*ast.IndexExpr)
		return ok && is.A[*types.Map](x.Core(index.X))
	})
}

// CreatesNothing reports whether e is pure, and makes nothing whose identity or cost would tell.
func (x *Index) CreatesNothing(e ast.Expr) bool {
	return x.Pure(e) && !x.evaluates(e, func(e ast.Expr) bool {
		_, isCall := e.(*ast.CallExpr)
		computes := isCall || is.A[*ast.BinaryExpr](e)
		return is.A[*ast.CompositeLit](e) || computes && !is.Basic(x.info.TypeOf(e), types.IsNumeric|types.IsBoolean)
	})
}

// evaluates reports whether evaluating e performs an operation that satisfies test.
func (x *Index) evaluates(e ast.Expr, test func(ast.Expr) bool) bool {
	found := false
	ast.Inspect(e, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if found || !ok || is.A[*ast.FuncLit](e) {
			return false
		}
		if tv := x.info.Types[e]; tv.Value != nil || tv.IsType() {
			return false
		}
		found = test(e)
		return !found
	})
	return found
}

func (x *Index) acts(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.CallExpr:
		switch x.Builtin(e) {
		case "len", "cap":
			return is.A[*types.Chan](x.Core(e.Args[0])) // another goroutine changes the answer
		case "min", "max", "real", "imag", "complex", "new", "make":
			return false
		}
		return !x.info.Types[e.Fun].IsType()
	}
	return false
}

func (x *Index) panics(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.StarExpr, *ast.TypeAssertExpr:
		return true
	case *ast.SelectorExpr:
		selection := x.info.Selections[e]
		return selection != nil && selection.Kind() != types.MethodExpr &&
			(followsPointer(selection) || selection.Kind() == types.MethodVal)
	case *ast.IndexExpr:
		switch t := x.Core(e.X).(type) {
		case *types.Signature:
			return false
		case *types.Map:
			return holdsInterface(t.Key())
		case *types.Array:
			return x.info.Types[e.Index].Value == nil
		}
		return true
	case *ast.SliceExpr:
		return e.Low != nil || e.High != nil || is.A[*types.Pointer](x.Core(e.X))
	case *ast.BinaryExpr:
		return x.operatorPanics(e)
	case *ast.CompositeLit:
		m, ok := x.Core(e).(*types.Map)
		return ok && holdsInterface(m.Key())
	case *ast.CallExpr:
		return x.callPanics(e)
	}
	return false
}

func (x *Index) operatorPanics(e *ast.BinaryExpr) bool {
	right := x.info.Types[e.Y]
	basic, _ := x.Core(e.Y).(*types.Basic)
	switch e.Op {
	case token.QUO, token.REM:
		mayBeInteger := basic == nil || basic.Info()&types.IsInteger != 0
		return mayBeInteger && (right.Value == nil || constant.Sign(right.Value) == 0)
	case token.SHL, token.SHR:
		return right.Value == nil && (basic == nil || basic.Info()&types.IsUnsigned == 0)
	case token.EQL, token.NEQ:
		withNil := right.IsNil() || x.info.Types[e.X].IsNil()
		return !withNil && holdsInterface(right.Type) && holdsInterface(x.info.TypeOf(e.X))
	}
	return false
}

func (x *Index) callPanics(call *ast.CallExpr) bool {
	switch x.Builtin(call) {
	case "len", "cap", "min", "max", "real", "imag", "complex", "new", "append", "copy":
		return false
	case "make":
		for _, size := range call.Args[1:] {
			if x.info.Types[size].Value == nil {
				return true
			}
		}
		return false
	}
	if !x.info.Types[call.Fun].IsType() {
		return true
	}
	// A slice may be too short for the array that it is converted to.
	to, from := x.Core(call), x.Core(call.Args[0])
	fromSlice := from == nil || is.A[*types.Slice](from)
	toArray := to == nil || is.A[*types.Array](to) || is.A[*types.Pointer](to)
	return fromSlice && toArray
}

// holdsInterface reports whether comparing values of type t depends on their dynamic types.
func holdsInterface(t types.Type) bool { return typed.Holds(t, types.IsInterface) }

// Same reports whether a and b are written alike and their names mean the same. Literals, which
// ExprString abridges, are never the same.
func (x *Index) Same(a, b ast.Expr) bool {
	objects := func(e ast.Expr) (objects []types.Object) {
		for n := range ast.Preorder(e) {
			if id, ok := n.(*ast.Ident); ok {
				objects = append(objects, x.info.ObjectOf(id))
			}
		}
		return objects
	}
	text := types.ExprString(ast.Unparen(a))
	isAbridged := strings.Contains(text, "{…}") || strings.Contains(text, " literal)")
	return !isAbridged && slices.Equal(objects(a), objects(b)) && text == types.ExprString(ast.Unparen(b))
}

// KnownAt reports whether every local name that e uses is declared before pos.
func (x *Index) KnownAt(e ast.Expr, pos token.Pos) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		obj := x.info.Uses[id]
		if obj == nil || obj.Pkg() != x.pkg {
			continue
		}
		isLocal := obj.Parent() != nil && !is.Global(obj) && !is.A[*types.PkgName](obj)
		if isLocal && obj.Pos() >= pos {
			return false
		}
	}
	return true
}
