package prealloc

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// showsCapacity reports whether the slice at is measured by cap, appended to or sliced past its
// length: there, or in a variable, parameter or receiver to which it is handed.
func (c *checker) showsCapacity(at inspector.Cursor) bool {
	switch parent := at.Parent().Node().(type) {
	case *ast.ParenExpr:
		return c.showsCapacity(at.Parent())
	case *ast.SliceExpr:
		return !c.Effects.StaysWithinLength(parent) || c.showsCapacity(at.Parent())
	case *ast.CallExpr:
		if c.TypesInfo.Types[parent.Fun].IsType() {
			return is.A[*types.Slice](c.Effects.Core(parent)) && c.showsCapacity(at.Parent())
		}
		if builtin := c.Effects.Builtin(parent); builtin == "cap" || builtin == "append" {
			return parent.Args[0] == at.Node()
		}
	}
	recipient := c.recipientOf(at)
	if recipient == nil || recipient.Pkg() != c.Pkg || is.Global(recipient) {
		return false
	}
	if _, known := c.probed[recipient]; !known {
		c.probed[recipient] = false // if it is handed back
		c.probed[recipient] = slices.ContainsFunc(c.Effects.Uses(recipient), func(use effects.Use) bool { return c.showsCapacity(use.Part) })
	}
	return c.probed[recipient]
}

// recipientOf returns the variable, parameter or receiver that gets the value at, or nil.
func (c *checker) recipientOf(at inspector.Cursor) *types.Var {
	switch kind, i := at.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		return c.Effects.Var(at.Parent().Node().(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return c.Effects.Var(at.Parent().Node().(*ast.ValueSpec).Names[i])
	case edge.SelectorExpr_X:
		if method, ok := c.TypesInfo.Uses[at.Parent().Node().(*ast.SelectorExpr).Sel].(*types.Func); ok {
			c.Survey.Read(method)
			return method.Origin().Signature().Recv()
		}
	case edge.CallExpr_Args:
		if fn := typeutil.StaticCallee(c.TypesInfo, at.Parent().Node().(*ast.CallExpr)); fn != nil && i < fn.Signature().Params().Len() {
			c.Survey.Read(fn)
			return fn.Origin().Signature().Params().At(i)
		}
	}
	return nil
}
