package copies

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// signature reports the large receiver and parameters of a function. There is no fix, because
// callers may be in files that this build does not see.
func (c *checker) signature(function inspector.Cursor) {
	decl := function.Node().(*ast.FuncDecl)
	fn, ok := c.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil {
		return
	}
	if decl.Recv != nil {
		c.parameters(fn, decl, decl.Recv)
	}
	c.parameters(fn, decl, decl.Type.Params)
}

// parameters makes one finding of those in list, since a signature changes as a whole.
func (c *checker) parameters(fn *types.Func, decl *ast.FuncDecl, list *ast.FieldList) {
	var copies []*types.Var
	var names []string
	var size int64
	for _, field := range list.List {
		for _, name := range field.Names {
			if r, ok := c.replicaOf(name); ok && c.couldBePointer(r, fn, decl) {
				copies, names, size = append(copies, r.Var), append(names, name.Name), size+r.size
			}
		}
	}
	if len(copies) == 0 {
		return
	}
	first, _ := c.Effects.Def(copies[0])
	cost, pointer := cost(ruleParam, first.Node(), names[0], size), "*"+c.Model.TypeName(copies[0].Type())
	text, condition := "take a "+pointer, ", if its callers can change"
	cost.Why = "it is passed by value, though only read"
	if list == decl.Recv {
		text, condition = "declare it on "+pointer, ", if no interface needs it on the value and its callers have an address"
		cost.Rule, cost.Why = ruleReceiver, fn.Name()+" has a value receiver"
	} else if len(names) > 1 {
		cost.What = fmt.Sprintf("%s (%d B in all) are copied", check.List(names), size)
		cost.Why, text = "they are passed by value, though only read", "take pointers"
	}
	allCallersKnown := !fn.Exported() && !c.Effects.MentionedElsewhere(fn)
	if cost.Remedy = finding.Conditional(text + condition); allCallersKnown && len(c.obstacles(fn)) == 0 {
		cost.Remedy = finding.Proven(text, finding.Longer)
	}
	cost.Runs = decl.Body.Pos()
	cost.Price.Nanos *= 2 // the caller goes through a temporary
	c.Record(cost)
}

func (c *checker) couldBePointer(r replica, fn *types.Func, decl *ast.FuncDecl) bool {
	keeps := func(use effects.Use) bool { return c.moves(r, use) && c.calleeOf(use.Part) == nil }
	switch {
	case slices.ContainsFunc(r.reads, keeps):
		return false // the copy would only be made later
	case c.Model.Inlinable(fn) && !c.survives(r, decl.Body):
		return false // there is no copy
	case slices.Contains(c.obstacles(fn), needsValue), c.implements(fn), inline.HasPragma(decl, "linkname"):
		return false // other code fixes the signature
	}
	return c.Effects.Overtaken(r.reads, effects.Pointees(r.Type()), decl.Body) == effects.Safe
}

// obstacles returns what the table of callers says of fn.
func (c *checker) obstacles(fn *types.Func) []string {
	return c.callers.For(fn.Pos()).Values(c.Survey.Key(fn))
}
