package inline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

func (c *counter) call(e *ast.CallExpr) {
	fun := c.Info.Types[e.Fun]
	switch {
	case fun.IsType():
		c.expr(e.Args[0])
		if !c.Info.Types[e.Args[0]].IsNil() && !c.freeConversion(c.Info.TypeOf(e.Args[0]), fun.Type) {
			c.total++
		}
		return
	case fun.IsBuiltin():
		c.builtin(e)
		return
	}
	c.total++
	c.arguments(e, typed.Core(fun.Type).(*types.Signature), true)
	static := typeutil.StaticCallee(c.Info, e)
	generic := static != nil && static.Signature().TypeParams().Len()+static.Signature().RecvTypeParams().Len() > 0
	if selector, ok := typed.MethodOf(c.Info, e); ok {
		if receiver := c.receiver(selector, c.Info.Selections[selector]); is.Interface(receiver) {
			c.total++
		} else if static == nil {
			c.total += dictionaryLookup
		}
	} else {
		c.expr(e.Fun)
	}
	if generic && c.sig.TypeParams().Len()+c.sig.RecvTypeParams().Len() > 0 {
		c.total += dictionaryLookup
	} else if generic {
		c.total += dictionaryAddress
	}
	if static == nil && c.callsOrReceives(e.Fun) {
		c.total += temporaryCost
	}
	switch {
	case c.nodesOnly:
	case static != nil:
		c.charge(c.staticSurcharge(static))
	default:
		c.total += c.surcharge(e.Fun)
	}
}

// callsOrReceives reports whether evaluating a callee has effects, so that it is put in a temporary first.
func (c *counter) callsOrReceives(fun ast.Expr) (found bool) {
	ast.Inspect(fun, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			computed := c.Info.Types[n].Value == nil && !c.Info.Types[n.Fun].IsType()
			found = found || computed && typed.Object(c.Info, n.Fun) != types.Universe.Lookup("new")
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		}
		return !found && !is.A[*ast.FuncLit](n)
	})
	return found
}

// What it takes to pass generic code its dictionary, from plain and from generic code.
const (
	dictionaryAddress = 2
	dictionaryLookup  = 4
)

func (c *counter) arguments(e *ast.CallExpr, sig *types.Signature, packs bool) {
	given := 0
	c.values(e.Args, func(i int) types.Type {
		given++
		return ParameterType(sig, i, e.Ellipsis.IsValid())
	})
	if packs && sig.Variadic() && !e.Ellipsis.IsValid() {
		c.total++
		if given >= sig.Params().Len() {
			c.charge(1)
		}
	}
}

// ParameterType returns the type that argument i of a call is assigned to.
func ParameterType(sig *types.Signature, i int, spread bool) types.Type {
	last := sig.Params().Len() - 1
	t := sig.Params().At(min(i, last)).Type()
	packed := sig.Variadic() && i >= last && !spread
	if slice, ok := typed.Core(t).(*types.Slice); ok && packed {
		return slice.Elem()
	}
	return t
}

// surcharge prices the call of a func value.
func (c *counter) surcharge(fun ast.Expr) int {
	var lit *ast.FuncLit
	switch fun := ast.Unparen(fun).(type) {
	case *ast.FuncLit:
		lit = fun
	case *ast.Ident:
		v, ok := c.Info.Uses[fun].(*types.Var)
		if ok && c.givenByCaller(v) {
			return parameterCallCost
		}
		lit = c.literals[v]
	}
	if lit != nil && !c.nodesOnly {
		if cost := c.count(lit, lit.Body, c.Info.TypeOf(lit).(*types.Signature), LiteralBudget(Budget, false)); cost != Never {
			return cost
		}
	}
	return callCost
}

// givenByCaller reports whether v is a parameter or a captured variable.
func (c *counter) givenByCaller(v *types.Var) bool {
	captured := v.Kind() != types.PackageVar && !c.declaredHere(v.Pos())
	return captured || v.Kind() == types.ParamVar || v.Kind() == types.RecvVar
}

func (c *counter) staticSurcharge(fn *types.Func) int {
	switch pkg, name := fn.Pkg().Path(), fn.Name(); {
	case pkg == "internal/runtime/sys" && strings.HasPrefix(name, "GetCaller"):
		c.forbid(ReadsFrame)
		return 0
	case pkg == "runtime" && name == "throw":
		return Budget
	case Intrinsic(fn):
		return 0
	}
	if cost := c.CostOf(fn); cost <= Budget {
		return cost
	}
	return callCost
}

// Intrinsic reports whether the compiler prices a call of fn like a single instruction.
func Intrinsic(fn *types.Func) bool {
	name, method := fn.Name(), fn.Signature().Recv() != nil
	switch fn.Pkg().Path() {
	case "math/bits":
		switch strings.TrimRight(name, "0123456789") {
		case "Rem", "LeadingZeros", "Reverse":
			return false
		case "TrailingZeros", "ReverseBytes":
			return strings.ContainsAny(name, "0123456789")
		case "Add", "Sub", "Mul", "Div":
			return !strings.HasSuffix(name, "32")
		}
		return true
	case "sync/atomic":
		storesPointer := strings.HasSuffix(name, "Pointer") && name != "LoadPointer"
		return !method && fn.Exported() && !storesPointer
	case "internal/runtime/atomic", "internal/runtime/sys", "internal/runtime/math":
		return !method && fn.Exported()
	case "math":
		return slices.Contains([]string{"sqrt", "Floor", "Ceil", "Trunc", "RoundToEven", "FMA"}, name)
	case "runtime":
		return name == "KeepAlive"
	case "internal/abi":
		return name == "NoEscape" || name == "EscapeNonString"
	case "internal/byteorder":
		return true
	case "encoding/binary":
		return method && strings.Contains(name, "Uint") && !strings.Contains(fn.Signature().Recv().Type().String(), "native")
	}
	return false
}

func (c *counter) builtin(e *ast.CallExpr) {
	c.total++
	switch name := typeutil.Callee(c.Info, e).Name(); name {
	case "recover":
		c.forbid(Recovers)
	case "panic":
		c.expr(e.Args[0])
		c.charge(1)
	case "make", "new":
		for _, arg := range e.Args {
			if !c.Info.Types[arg].IsType() {
				c.expr(arg)
			}
		}
		if name == "make" && len(e.Args) == 1 {
			c.total++ // the size is zero
		}
	default:
		if sig, ok := c.Info.TypeOf(e.Fun).(*types.Signature); ok {
			c.arguments(e, sig, false)
		}
	}
}

// freeConversion reports whether a conversion leaves the representation as it is.
func (c *counter) freeConversion(from, to types.Type) bool {
	f, t := typed.Core(from), typed.Core(to)
	if types.IdenticalIgnoreTags(f, t) {
		return true
	}
	if is.Basic(typed.Core(f), types.IsInteger) && is.Basic(typed.Core(t), types.IsInteger) {
		return c.Layout.Shape(f).Size == c.Layout.Shape(t).Size && is.Basic(typed.Core(f), types.IsUnsigned) == is.Basic(typed.Core(t), types.IsUnsigned)
	}
	_, fromPointer := f.(*types.Pointer)
	_, toPointer := t.(*types.Pointer)
	_, toChan := t.(*types.Chan)
	unsafe := is.Kind(f, types.UnsafePointer) || is.Kind(t, types.UnsafePointer)
	betweenPointers := fromPointer && toPointer || unsafe
	return !is.Interface(t) && (betweenPointers || toChan)
}
