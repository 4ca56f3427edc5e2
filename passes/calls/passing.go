package calls

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// fitsStack reports whether the slice at c may be replaced by one on the stack that has more capacity.
func (k checker) fitsStack(c inspector.Cursor) bool {
	return k.isPassing(c) && k.allUses(c, k.ignoresCapacity)
}

// isPassing reports whether the slice at c goes only to code that keeps no pointer to it.
func (k checker) isPassing(c inspector.Cursor) bool {
	return k.allUses(c, func(use inspector.Cursor) bool {
		switch kind, i := use.ParentEdge(); kind {
		case edge.SliceExpr_X, edge.RangeStmt_X:
			return true
		case edge.IndexExpr_X:
			_, access := k.Effects.AccessAt(use.Parent())
			return !access.Has(effects.Addressed)
		case edge.CallExpr_Args:
			return !is.Postponed(use.Parent()) && k.borrows(use.Parent().Node().(*ast.CallExpr), i)
		}
		return false
	})
}

// ignoresCapacity reports whether a use neither slices beyond the length nor can append.
func (k checker) ignoresCapacity(use inspector.Cursor) bool {
	switch parent := use.Parent().Node().(type) {
	case *ast.SliceExpr:
		return k.Effects.StaysWithinLength(parent)
	case *ast.CallExpr:
		return k.Effects.BorrowedWithinLength(use) || effects.Calculates(typed.Callee(k.TypesInfo, parent))
	}
	return is.A[*ast.IndexExpr](use.Parent().Node()) || is.A[*ast.RangeStmt](use.Parent().Node())
}

// allUses reports whether test holds for each use of the slice at c, through temporaries and slicing.
func (k checker) allUses(c inspector.Cursor, test func(inspector.Cursor) bool) bool {
	if v := idiom.Temporary(k.Pass, c); v != nil {
		return !slices.ContainsFunc(k.Effects.Uses(v), func(use effects.Use) bool { return !k.allUses(use.Ident, test) })
	}
	if c.ParentEdgeKind() == edge.ParenExpr_X {
		return k.allUses(c.Parent(), test)
	}
	return test(c) && (c.ParentEdgeKind() != edge.SliceExpr_X || k.allUses(c.Parent(), test))
}

// borrows reports whether call is done with its argument i when it returns.
func (k checker) borrows(call *ast.CallExpr, i int) bool {
	if _, ok := typed.Converted(k.TypesInfo, call); ok {
		return is.Basic(k.TypesInfo.TypeOf(call), types.IsString)
	}
	fn := typed.Callee(k.TypesInfo, call)
	if fn == nil {
		return k.Effects.Builtin(call) == "copy" || k.Effects.Builtin(call) == "len" // append has rows of its own
	}
	if fn.Signature().Variadic() || types.IsInterface(typed.Parameter(k.TypesInfo, call, i)) {
		return false
	}
	if _, isMethod := typed.MethodOf(k.TypesInfo, call); isMethod {
		i++
	}
	return k.Model.Retains(fn, i) == model.No
}
