package eager

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A declaration is a statement of a list that declares one variable with a value.
type declaration struct {
	stmt     inspector.Cursor
	name     *ast.Ident
	variable *types.Var
	value    ast.Expr
}

func (c *checker) declaration(at inspector.Cursor) (d declaration, ok bool) {
	switch stmt := at.Node().(type) {
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 {
			d.name, d.value = stmt.Lhs[0].(*ast.Ident), stmt.Rhs[0]
		}
	case *ast.DeclStmt:
		if decl := stmt.Decl.(*ast.GenDecl); decl.Tok == token.VAR && len(decl.Specs) == 1 {
			if spec := decl.Specs[0].(*ast.ValueSpec); len(spec.Names) == 1 && spec.Values != nil {
				d.name, d.value = spec.Names[0], spec.Values[0]
			}
		}
	}
	d.stmt = at
	d.variable, ok = c.TypesInfo.Defs[d.name].(*types.Var)
	return d, ok && rewrite.InList(at)
}

// sink reports a declaration that allocates, and that some normal path passes without using it.
func (c *checker) sink(d declaration) {
	uses := c.Effects.Uses(d.variable)
	if len(uses) == 0 || effects.TooLong(d.name.Pos(), uses[len(uses)-1].Ident.Node().End()) {
		return
	}
	target := lastPlace(d.stmt, uses[0].Ident, uses[len(uses)-1].Ident)
	next, _ := d.stmt.NextSibling()
	isFirstUseCold := c.Paths.At(uses[0].Ident.Node().Pos()).Cold
	if target == next && !isFirstUseCold || c.Paths.At(d.name.Pos()).Cold {
		return
	}
	garbage := c.GarbageOf(d.value)
	if garbage.Objects == 0 {
		return
	}
	cost := check.Cost{Rule: ruleFailure, Node: d.stmt.Node(), Subject: d.name.Name, What: d.name.Name + " is built", Price: garbage.Price()}
	cost.Why = "it is declared before the rare path that alone uses it"
	switch {
	case target != next && c.Paths.At(target.Node().Pos()).Cold:
		c.offerMove(cost, d, target, finding.AsClear)
	case target != next && c.maySkip(d.stmt, target):
		cost.Rule, cost.Why = ruleBranch, "it is declared before the test that decides whether it is needed"
		c.offerMove(cost, d, target, finding.Longer)
	case isFirstUseCold:
		c.offerCopies(cost, d)
	}
}

// lastPlace returns the latest statement before which a declaration that is now at decl can stand,
// and still be run no more often and be in scope from first to last.
func lastPlace(decl, first, last inspector.Cursor) (target inspector.Cursor) {
	for c := first; c != decl.Parent(); c = c.Parent() {
		switch c.ParentEdgeKind() {
		case edge.ForStmt_Body, edge.RangeStmt_Body, edge.FuncLit_Body:
			target = inspector.Cursor{}
		}
		if !target.Valid() && rewrite.InList(c) && c.Parent().Contains(last) {
			target = c
		}
	}
	return target
}

// maySkip reports whether a path that is not cold leads from decl past target.
func (c *checker) maySkip(decl, target inspector.Cursor) bool {
	from, to := decl.Node().Pos(), target.Node().Pos()
	if c.Paths.AlwaysFollows(from, to) || c.Paths.At(to).Unconditional() {
		return false
	}
	if target.Parent() != decl.Parent() {
		return true
	}
	for stmt, _ := decl.NextSibling(); stmt != target; stmt, _ = stmt.NextSibling() {
		for jump := range stmt.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
			if pos := jump.Node().Pos(); !c.Paths.At(pos).Cold && !c.Paths.ReachesAvoiding(pos, to, from) {
				return true
			}
		}
	}
	return false
}

// offerMove moves a declaration down to where it is needed:
//
//	where := "user " + name              if err := save(); err != nil {
//	if err := save(); err != nil {   =>      where := "user " + name
//		return wrap(where, err)              return wrap(where, err)
//	}                                    }
func (c *checker) offerMove(cost check.Cost, d declaration, target inspector.Cursor, clarity finding.Clarity) {
	fix := c.src.Fix(d.stmt, "Declare "+d.name.Name+" where it is needed")
	if !c.canDelay(fix, d, target) {
		return
	}
	if scope := c.TypesInfo.Scopes[target.Parent().Node()]; target.Parent() != d.stmt.Parent() && scope.Lookup(d.name.Name) != nil {
		return // the block declares another variable of that name
	}
	if c.src.Commented(d.stmt) {
		fix.Refuse()
	}
	fix.Redeclare(d.name.Name)
	fix.DeleteParagraph(d.stmt)
	fix.InsertBefore(target, fix.AtMargin(d.stmt.Node()))
	cost.Remedy, cost.Fix = fix.Offer("move its declaration down to its first use", clarity)
	c.Record(cost)
}

// offerCopies advises on a value that several failure paths use.
func (c *checker) offerCopies(cost check.Cost, d declaration) {
	if !c.Effects.Fixed(d.variable) || !is.Basic(d.variable.Type(), types.IsString) {
		return
	}
	uses, ok := c.Values.OnlyOnFailure(d.value)
	fix := c.src.Fix(d.stmt, "")
	if ok && !slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return !c.canDelay(fix, d, use) }) {
		fix.Refuse()
		cost.Remedy, _ = fix.Offer("compute it on each of the paths that use it", finding.Longer)
		c.Record(cost)
	}
}

// canDelay reports whether the value of d may be computed at to, and gives fix the conditions of that.
func (c *checker) canDelay(fix *rewrite.Fix, d declaration, to inspector.Cursor) bool {
	for id := range d.stmt.Preorder((*ast.Ident)(nil)) {
		obj := c.TypesInfo.Uses[id.Node().(*ast.Ident)]
		isMember := id.ParentEdgeKind() == edge.SelectorExpr_Sel || obj == nil || obj.Parent() == nil
		if !isMember && !fix.At(to).Sees(obj) {
			return false
		}
	}
	next, _ := d.stmt.NextSibling()
	risk := c.Values.Change(d.value, next, to)
	if risk == effects.Unseen {
		fix.Unless("the calls in between change its operands")
	}
	c.mindPanics(fix, d.value)
	return risk != effects.Seen
}

func (c *checker) mindPanics(fix *rewrite.Fix, value ast.Expr) {
	if c.Values.CanPanic(value) {
		fix.Unless("building it can panic")
	}
}
