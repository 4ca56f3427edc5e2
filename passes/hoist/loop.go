package hoist

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// invariant reports whether a loop of the same function repeats at, with the same inputs each time.
func (c *checker) invariant(at inspector.Cursor, inputs ...ast.Expr) bool {
	loop := c.Paths.At(at.Node().Pos()).OwnLoop()
	return loop != nil && all(inputs, func(e ast.Expr) bool { return c.Values.Invariant(e, loop) })
}

// loopToLeave returns the loop that repeats at, if a declaration that holds moved can stand before it.
func (c *checker) loopToLeave(at inspector.Cursor, moved ast.Expr) (inspector.Cursor, bool) {
	pos := at.Node().Pos()
	for loop := range effects.Loops(at) {
		if loop.Node() == c.Paths.At(pos).Loop {
			if is.RangeOverFunc(c.TypesInfo, loop.Node()) {
				return loop, false // its body is a closure, which might take the variable to the heap
			}
			// A goto may not jump over a declaration.
			return loop, c.Effects.KnownAt(moved, loop.Node().Pos()) && !c.Paths.HasGoto(pos)
		}
	}
	return at, false
}

type claim struct {
	scope *types.Scope
	name  string
}

// claim reports whether v can keep its name when it is declared before loop, and reserves it.
func (c *checker) claim(v *types.Var, loop inspector.Cursor) bool {
	if c.Effects.Access(v).Has(effects.Captured) {
		return false // the closure would capture v by reference once v is assigned
	}
	key := claim{c.TypesInfo.Scopes[loop.Node()].Parent(), v.Name()}
	if _, other := v.Parent().Parent().LookupParent(v.Name(), token.NoPos); other != nil || c.claimed[key] {
		return false
	}
	c.claimed[key] = true
	return true
}
