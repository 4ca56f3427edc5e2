package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
)

// A CapacityProbe remembers its answers, and is for one goroutine.
type CapacityProbe struct {
	*Index
	probed map[*types.Var]bool
}

// NewCapacityProbe returns one without answers.
func (x *Index) NewCapacityProbe() *CapacityProbe { return &CapacityProbe{x, map[*types.Var]bool{}} }

// ShowsCapacity reports whether the slice at is measured by cap, appended to or sliced past its
// length: there, or in a variable, parameter or receiver to which it is handed.
func (x *CapacityProbe) ShowsCapacity(at inspector.Cursor) bool {
	switch parent := at.Parent().Node().(type) {
	case *ast.ParenExpr:
		return x.ShowsCapacity(at.Parent())
	case *ast.SliceExpr:
		return !x.StaysWithinLength(parent) || x.ShowsCapacity(at.Parent())
	case *ast.CallExpr:
		if x.info.Types[parent.Fun].IsType() {
			return is.A[*types.Slice](x.Core(parent)) && x.ShowsCapacity(at.Parent())
		}
		if builtin := x.Builtin(parent); builtin == "cap" || builtin == "append" {
			return parent.Args[0] == at.Node()
		}
	}
	recipient := x.Recipient(at)
	if recipient == nil || recipient.Pkg() != x.pkg || is.Global(recipient) {
		return false
	}
	if _, known := x.probed[recipient]; !known {
		x.probed[recipient] = false // if it is handed back
		x.probed[recipient] = slices.ContainsFunc(x.Uses(recipient), func(use Use) bool { return x.ShowsCapacity(use.Part) })
	}
	return x.probed[recipient]
}

// Recipient returns the variable, parameter or receiver that gets the value at, or nil.
func (x *Index) Recipient(at inspector.Cursor) *types.Var {
	switch kind, i := at.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		return x.Var(at.Parent().Node().(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return x.Var(at.Parent().Node().(*ast.ValueSpec).Names[i])
	case edge.SelectorExpr_X:
		if method, ok := x.info.Uses[at.Parent().Node().(*ast.SelectorExpr).Sel].(*types.Func); ok {
			x.survey.Read(method)
			return method.Origin().Signature().Recv()
		}
	case edge.CallExpr_Args:
		if fn := typeutil.StaticCallee(x.info, at.Parent().Node().(*ast.CallExpr)); fn != nil && i < fn.Signature().Params().Len() {
			x.survey.Read(fn)
			return fn.Origin().Signature().Params().At(i)
		}
	}
	return nil
}
