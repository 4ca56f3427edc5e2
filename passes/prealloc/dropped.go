package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
)

// returnsBetween looks at the return statements of function from pos to end. It returns those that hand on
// the result v without naming it, and reports whether another succeeds though it is none of the exits of v.
func (c *checker) returnsBetween(function inspector.Cursor, pos, end token.Pos, v *types.Var, exits []ast.Node) (bare []ast.Node, drops bool) {
	for at := range function.Preorder((*ast.ReturnStmt)(nil)) {
		stmt := at.Node().(*ast.ReturnStmt)
		switch own, _ := effects.Func(at); {
		case own != function, stmt.Pos() < pos, stmt.Pos() >= end:
		case v.Kind() == types.ResultVar && len(stmt.Results) == 0:
			bare = append(bare, stmt)
		case !c.Paths.At(stmt.Pos()).Fails && !slices.Contains(exits, at.Node()):
			drops = true
		}
	}
	return bare, drops
}
