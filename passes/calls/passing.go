package calls

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// fitsStack reports whether the slice at c may be replaced by one on the stack that has more capacity.
func (k checker) fitsStack(c inspector.Cursor) bool {
	return k.isPassing(c) && k.allUses(c, k.ignoresCapacity)
}

// isPassing reports whether the slice at c goes only to code that keeps no pointer to it.
func (k checker) isPassing(c inspector.Cursor) bool {
	return k.allUses(c, k.keepsNothing)
}

// keepsNothing reports whether a use of a slice leaves no pointer to it, other than a piece that it cuts.
func (k checker) keepsNothing(use inspector.Cursor) bool {
	switch use.ParentEdgeKind() {
	case edge.SliceExpr_X, edge.RangeStmt_X:
		return true
	case edge.IndexExpr_X:
		_, access := k.Effects.AccessAt(use.Parent())
		return !access.Has(effects.Addressed)
	case edge.CallExpr_Args:
		call := use.Parent().Node().(*ast.CallExpr)
		if _, converts := typed.Converted(k.TypesInfo, call); converts {
			return is.Basic(k.TypesInfo.TypeOf(call), types.IsString)
		}
		builtin := k.Effects.Builtin(call) // append has rows of its own
		return (builtin == "copy" || builtin == "len") && !is.Postponed(use.Parent()) || idiom.Lent(k.Pass, use)
	}
	return false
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

// allUses reports whether test holds for each use of the slice at c, through slicing and through the
// variables that may hold it while it is on the stack.
func (k checker) allUses(c inspector.Cursor, test func(inspector.Cursor) bool) bool {
	seen, work := map[*types.Var]bool{}, []inspector.Cursor{c}
	for i := 0; i < len(work); i++ {
		at := work[i]
		switch v := k.Effects.Var(idiom.Target(at)); {
		case at.ParentEdgeKind() == edge.AssignStmt_Lhs, seen[v]:
		case v != nil && k.holdsOnStack(v, c):
			seen[v] = true
			for _, use := range k.Effects.Uses(v) {
				work = append(work, use.Ident)
			}
		case at.ParentEdgeKind() == edge.ParenExpr_X:
			work = append(work, at.Parent())
		case !test(at), len(work) > 10*maxUses:
			return false
		case at.ParentEdgeKind() == edge.SliceExpr_X:
			work = append(work, at.Parent())
		}
	}
	return true
}

// holdsOnStack reports whether the compiler leaves a slice that is made at c on the stack, though v gets it.
func (k checker) holdsOnStack(v *types.Var, c inspector.Cursor) bool {
	isPlain := v.Kind() == types.LocalVar || v.Kind() == types.ParamVar
	if !isPlain || !is.A[*types.Slice](v.Type().Underlying()) || k.Effects.Access(v).Has(effects.Addressed|effects.Captured) {
		return false
	}
	if v == idiom.Temporary(k.Pass, c) {
		return true
	}
	// To the compiler, v must not be outside a loop that c is in. All that follows the target of a goto may be one.
	for loop := range effects.Loops(c) {
		if !is.Inside(v.Pos(), effects.Body(loop).Node()) {
			return false
		}
	}
	function, _ := effects.Func(c)
	if effects.TooLong(function.Node().Pos(), function.Node().End()) {
		return false
	}
	for jump := range function.Preorder((*ast.BranchStmt)(nil)) {
		if jump.Node().(*ast.BranchStmt).Tok == token.GOTO {
			return false
		}
	}
	return true
}
