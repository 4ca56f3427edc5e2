package values

import (
	"go/ast"
	"slices"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// Unchanging reports whether e has one value for the whole run of the program: it is a pure
// computation on constants, on package-level variables that never change, and on local variables
// that hold such values.
func (v *Values) Unchanging(e ast.Expr) bool {
	return v.follow(e, maxSteps, v.isFixedGlobal)
}

// Invariant reports whether e has one value on all iterations of a for or range statement around it.
func (v *Values) Invariant(e ast.Expr, loop ast.Node) bool {
	isStatement := is.A[*ast.ForStmt](loop) || is.A[*ast.RangeStmt](loop)
	if !isStatement || effects.TooLong(loop.Pos(), loop.End()) {
		return false
	}
	return v.follow(e, maxSteps, func(input ast.Expr) bool {
		region := v.memory([]ast.Expr{input})
		if v.takesSnapshot(e) {
			region = append(region, v.effects.Backing(input)...)
		}
		return v.effects.KnownAt(input, loop.Pos()) && len(v.effects.Writers(loop, region)) == 0
	})
}

// maxSteps bounds how many variables in a row are followed.
const maxSteps = 4

// follow reports whether e is a pure computation on inputs that pass the test, or on local variables
// that hold such a value.
func (v *Values) follow(e ast.Expr, steps int, test func(ast.Expr) bool) bool {
	inputs, pure := v.Inputs(e)
	return pure && !slices.ContainsFunc(inputs, func(input ast.Expr) bool {
		switch {
		case test(input):
			return false
		case steps == 0 || !isFlat(v.info.TypeOf(input)) || !v.isAssignedLocally(input):
			return true
		case v.Constant(input) != nil:
			return false
		}
		origin := v.Origin(input)
		return origin == ast.Unparen(input) || !v.follow(origin, steps-1, test)
	})
}
