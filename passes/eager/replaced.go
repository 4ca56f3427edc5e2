package eager

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// replaced reports an initial value that allocates, and that an assignment discards unread:
//
//	buf := new(bytes.Buffer)      var buf *bytes.Buffer
//	if shared != nil {            if shared != nil {
//		buf = shared          =>      buf = shared
//	}                             } else {
//	                                  buf = new(bytes.Buffer)
//	                              }
func (c *checker) replaced(d declaration) (reported bool) {
	uses := c.Effects.Uses(d.variable)
	if len(uses) == 0 || !c.overwrites(uses[0].Ident, d.variable) {
		return false
	}
	garbage := c.GarbageOf(d.value)
	if garbage.Objects == 0 || c.Effects.Access(d.variable).Has(effects.Addressed|effects.Captured) {
		return false
	}
	fix := c.src.Fix(d.stmt, "Build "+d.name.Name+" only where it is used")
	cost := check.Cost{Rule: ruleReplaced, Node: d.stmt.Node(), Subject: d.name.Name, What: d.name.Name + " is built", Price: garbage.Price()}
	declare := func() {
		fix.Redeclare(d.name.Name)
		fix.ReplaceStmt(d.stmt, "var "+d.name.Name+" "+fix.At(d.stmt).Type(d.variable.Type()))
	}
	if readers, complete := c.Values.Uses(d.value); complete && len(readers) == 0 {
		if next, _ := d.stmt.NextSibling(); c.Values.Change(d.value, next, next) == effects.Seen {
			return false // building it does more than make a value
		}
		c.mindPanics(fix, d.value)
		declare()
		cost.Why = "it is declared with a value that is replaced before any use"
		cost.Remedy, cost.Fix = fix.Offer("declare it without one", finding.AsClear)
	} else if choice, ok := c.choiceAround(uses[0].Ident.Parent(), d.stmt); ok {
		stmt := choice.Node().(*ast.IfStmt)
		if !c.canDelay(fix, d, choice.ChildAt(edge.IfStmt_Body, -1)) {
			return false
		}
		declare()
		margin := "\n" + c.src.Indent(stmt.Pos())
		fix.Insert(stmt.End(), " else {"+margin+"\t"+d.name.Name+" = "+strings.ReplaceAll(fix.AtMargin(d.value), "\n", margin+"\t")+margin+"}")
		cost.Why = "it is a default, made before the test that may replace it"
		cost.Remedy, cost.Fix = fix.Offer("build it in an else branch", finding.Longer)
	} else {
		return false
	}
	c.Record(cost)
	return true
}

// overwrites reports whether the mention at is assigned by a statement that does not read v.
func (c *checker) overwrites(at inspector.Cursor, v *types.Var) bool {
	assign, ok := at.Parent().Node().(*ast.AssignStmt)
	if !ok || at.ParentEdgeKind() != edge.AssignStmt_Lhs || len(c.Effects.UsesIn(v, assign)) > 1 {
		return false
	}
	return is.PlainAssignment(assign)
}

// choiceAround returns the if statement without an else, beside decl, whose body always runs assign.
func (c *checker) choiceAround(assign, decl inspector.Cursor) (inspector.Cursor, bool) {
	body := assign.Parent()
	if !rewrite.InList(assign) || body.ParentEdgeKind() != edge.IfStmt_Body || body.Parent().Parent() != decl.Parent() {
		return body, false
	}
	from, to := body.Node().Pos(), assign.Node().Pos()
	hasElse := body.Parent().Node().(*ast.IfStmt).Else != nil
	return body.Parent(), !hasElse && !c.Paths.At(to).Cold && c.Paths.AlwaysFollows(from, to)
}
