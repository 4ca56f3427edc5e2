package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/code/is"
)

// OnlyCalled reports whether the package declares fn, and mentions it only to call it there and then.
func (x *Index) OnlyCalled(fn *types.Func) bool {
	return fn.Pkg() == x.pkg && !slices.ContainsFunc(x.Uses(fn.Origin()), func(use Use) bool {
		callee := use.Part
		for callee.ParentEdgeKind() == edge.IndexExpr_X || callee.ParentEdgeKind() == edge.IndexListExpr_X {
			callee = callee.Parent()
		}
		return callee.ParentEdgeKind() != edge.CallExpr_Fun || is.Postponed(callee.Parent())
	})
}
