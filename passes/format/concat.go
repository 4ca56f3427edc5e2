package format

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// typicalText is how many bytes a growth is taken to copy. It copies more on each iteration.
const typicalText = 512

// A growth is a statement that extends a string on every iteration of a loop, copying all of it.
type growth struct {
	stmt   inspector.Cursor
	target ast.Expr
	root   *types.Var       // the target, or the variable of which it is a field
	loop   inspector.Cursor // the outermost loop that the string lives through
}

// checkConcats reports the first growth of each string, and returns the variables that get a builder.
func (k *checker) checkConcats() (built map[*types.Var]bool) {
	type identity struct {
		root   *types.Var
		target string
		fn     ast.Node
	}
	var growths []growth
	seen := map[identity]bool{}
	additions, resets := k.stringAssignments()
	for _, c := range additions {
		g, ok := k.growth(c, resets)
		if !ok {
			continue
		}
		fn, _ := effects.Func(c)
		id := identity{g.root, types.ExprString(g.target), fn.Node()}
		if !seen[id] {
			seen[id], growths = true, append(growths, g)
		}
	}
	built = map[*types.Var]bool{}
	for _, g := range growths {
		name, fix := types.ExprString(g.target), k.builderFix(g)
		built[g.root] = fix != nil
		remedy := finding.Proven("collect the parts in a strings.Builder", finding.Longer)
		if fix == nil {
			remedy = finding.Conditional(remedy.Text + ", unless the loop seldom adds more than three")
		}
		k.Record(check.Cost{
			Rule: concatRule, Node: g.stmt.Node(), Subject: name,
			What: "all of " + name + " is copied to a new string", Remedy: remedy,
			Price: finding.Price{Nanos: check.Allocating(1, typicalText).Nanos, Allocs: 1}, Fix: fix,
		})
	}
	return built
}

// A reset says that a statement directly in block gives a string a new value.
type reset struct {
	block  ast.Node
	target string
}

// stringAssignments sorts the assignments to strings into those that add to one and the rest.
func (k *checker) stringAssignments() (additions []inspector.Cursor, resets map[reset]bool) {
	resets = map[reset]bool{}
	for c := range k.Nodes((*ast.AssignStmt)(nil)) {
		assign := c.Node().(*ast.AssignStmt)
		if len(k.added(assign)) > 0 {
			additions = append(additions, c)
			continue
		}
		for _, target := range assign.Lhs {
			if assign.Tok == token.ASSIGN && k.isString(target) {
				resets[reset{c.Parent().Node(), types.ExprString(target)}] = true
			}
		}
	}
	return additions, resets
}

func (k *checker) isString(e ast.Expr) bool {
	t := k.TypesInfo.TypeOf(e) // nil for _
	return t != nil && is.Basic(t, types.IsString)
}

// added returns the terms that "s += ..." or "s = s + ..." adds to a string.
func (k *checker) added(assign *ast.AssignStmt) []ast.Expr {
	if len(assign.Lhs) != 1 || !k.isString(assign.Lhs[0]) {
		return nil
	}
	switch terms := k.terms(assign.Rhs[0]); {
	case assign.Tok == token.ADD_ASSIGN:
		return terms
	case len(terms) > 1 && k.Effects.Same(terms[0], assign.Lhs[0]):
		return terms[1:]
	}
	return nil
}

// growth reports whether a loop repeats the addition at c on one and the same string.
func (k *checker) growth(c inspector.Cursor, resets map[reset]bool) (g growth, ok bool) {
	assign := c.Node().(*ast.AssignStmt)
	g = growth{stmt: c, target: assign.Lhs[0], root: k.rootOf(assign.Lhs[0])}
	repeating := k.Paths.At(assign.Pos()).Loop
	if g.root == nil || repeating == nil {
		return g, false
	}
	name := types.ExprString(g.target)
	inner := c
	for loop := range effects.Loops(c) {
		for ; inner != loop; inner = inner.Parent() {
			if resets[reset{inner.Node(), name}] {
				return g, ok
			}
		}
		if k.renews(loop, g) {
			break
		}
		g.loop = loop
		ok = ok || loop.Node().Pos() <= repeating.Pos()
	}
	return g, ok
}

// rootOf returns the variable in v, *v or v.f.g.
func (k *checker) rootOf(e ast.Expr) *types.Var {
	if v := k.Effects.Var(e); v != nil {
		return v
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return k.rootOf(e.X)
	case *ast.StarExpr:
		return k.rootOf(e.X)
	}
	return nil
}

// renews reports whether an iteration of loop may see another string under the target's name.
func (k *checker) renews(loop inspector.Cursor, g growth) bool {
	start := loop.Node().Pos()
	if _, counts := loop.Node().(*ast.ForStmt); counts && k.Effects.Var(g.target) != nil {
		start = effects.Body(loop).Node().Pos() // a variable of the header carries its value on
	}
	if start <= g.root.Pos() && g.root.Pos() < loop.Node().End() {
		return true
	}
	uses := k.Effects.UsesIn(g.root, loop.Node())
	return slices.ContainsFunc(uses[:min(len(uses), maxPieces)], func(use effects.Use) bool {
		ownerChanges := k.Effects.Var(g.target) == nil && use.Whole() && use.Access.Has(effects.Written)
		return ownerChanges || use.Ident.ParentEdgeKind() == edge.RangeStmt_Value
	})
}
