package rewrite

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/code/effects"
)

// ThroughPointer edits the uses of a struct or an array for a declaration that makes its name that
// of a pointer. A loop over such an array no longer takes a snapshot.
//
// A use that stays as it is gets an edit too. That overlaps any fix which moves the use past a write
// that could not reach the value, but can reach what the pointer refers to.
func (f *Fix) ThroughPointer(uses []effects.Use) {
	for _, use := range uses {
		name := use.Ident.Node().(*ast.Ident).Name
		switch use.Ident.ParentEdgeKind() {
		case edge.SelectorExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.RangeStmt_X:
			f.Replace(use.Ident.Node(), name)
		case edge.UnaryExpr_X:
			f.Replace(use.Ident.Parent().Node(), name)
		default:
			if call, ok := use.Ident.Parent().Node().(*ast.CallExpr); !ok || f.src.effects.Builtin(call) != "len" {
				f.ReplaceExpr(use.Ident, "*"+name)
			}
		}
	}
}
