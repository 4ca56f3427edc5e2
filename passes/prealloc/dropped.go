package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// The compiler appends the first few elements of a local slice on the stack, and moves them to the
// heap at the statement that returns or stores it. What make gives it is on the heap on every path.

// startsOnStack reports whether append may give the slice such a start.
func (r *reservation) startsOnStack() bool {
	return len(r.path) == 0 && r.startsEmpty() && r.entrySize(r.expr) <= stackBuffer
}

// mayBeDropped reports whether the slice leaves its function after the run, but not on every path that succeeds.
func (r *reservation) mayBeDropped() bool {
	function, _ := effects.Func(r.first)
	run, end := r.run(), function.Node().End()
	var exits []ast.Node
	for _, m := range between(r.all, run.End(), end) {
		if stmt := rewrite.StatementAround(m.Cursor); r.exitOf(m) != nil || m.role == shares && m.ParentEdgeKind() == edge.AssignStmt_Rhs {
			exits = append(exits, stmt.Node())
			if is.Within(run, stmt.Parent().Node()) {
				end = stmt.Node().Pos() // no branch leads round it, only a return
				break
			}
		}
	}
	if len(exits) == 0 {
		return false
	}
	if end == function.Node().End() && !slices.ContainsFunc(exits, func(n ast.Node) bool { return is.A[*ast.ReturnStmt](n) }) {
		return true // it is stored in a branch
	}
	_, drops := r.returnsBetween(function, run.End(), end, r.root, exits)
	return drops
}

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
