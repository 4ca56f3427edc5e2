// Package noalloc defines the noalloc check. See doc.md.
package noalloc

import (
	_ "embed"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the noalloc check.
var Analyzer = check.New("noalloc", doc, run)

var (
	allocates = finding.Declare("noalloc/allocates", "a function marked //perflint:noalloc allocates")
	unproven  = finding.Declare("noalloc/unproven", "a function marked //perflint:noalloc may allocate")
)

// An audit lists the allocations of one marked function.
type audit struct {
	*check.Pass
	marked *model.Function
	seen   map[*model.Function]bool
}

// A route leads from the marked function to a callee.
type route struct {
	call  ast.Node // in the marked function
	names []string
	steps []analysis.RelatedInformation
}

func run(p *check.Pass) {
	for f := range p.Functions() {
		if isMarked(p, f) {
			a := audit{p, f, map[*model.Function]bool{}}
			a.visit(f, route{})
		}
	}
}

func isMarked(p *check.Pass, f *model.Function) bool {
	decl, ok := f.Syntax.(*ast.FuncDecl)
	return ok && p.Directives.NoAlloc(decl)
}

func (a *audit) visit(f *model.Function, to route) {
	a.seen[f] = true
	for cost := range f.Inventory() {
		r := route{to.call, slices.Clip(to.names), slices.Clip(to.steps)}
		if r.call == nil {
			r.call = cost.Node
		} else {
			head := model.Head(cost.Node)
			r.steps = append(r.steps, analysis.RelatedInformation{Pos: head.Pos(), End: head.End(), Message: "by way of " + f.Object.Name()})
		}
		// A summary has one allocation; of a function in this package all can be listed, unless type
		// arguments decide them.
		callee := a.Model.Declared(cost.Inner)
		switch {
		case callee == nil || callee.Graph == nil || callee.Object.Signature().TypeParams() != nil:
			r.names = append(r.names, cost.Chain...)
			a.report(f, cost, r)
		case !a.seen[callee] && !isMarked(a.Pass, callee):
			r.names = append(r.names, cost.Chain[:slices.Index(cost.Chain, cost.Inner.Name)+1]...)
			a.visit(callee, r)
		}
	}
}

func (a *audit) report(f *model.Function, cost model.Allocation, r route) {
	label, where := cost.Label, ""
	c := check.Cost{Rule: unproven, Node: model.Head(r.call), Worth: finding.Breach, Related: r.steps, Price: check.Allocating(1, 0)}
	if cost.Site != nil {
		reason := f.Explain(cost.Site.Cell)
		label, c.Why, c.Related = a.Model.Label(cost.Site), reason.Text, append(c.Related, reason.Path...)
	}
	for i, name := range r.names {
		r.names[i] = a.Model.Local(name)
	}
	if len(r.names) > 0 {
		where = " in " + strings.Join(slices.Compact(r.names), " -> ")
	}
	name := a.marked.Object.Name()
	switch {
	case cost.Sure:
		c.Rule, c.What = allocates, name+" is marked noalloc, but allocates "+label+where
	case cost.Kind == flow.Dynamic:
		c.What, c.Why = "cannot prove that "+name+" does not allocate", "it calls "+label+where+", whose code is unknown"
	default:
		c.What, c.Why = "cannot prove that "+name+" does not allocate", "it may allocate "+label+where
	}
	c.Subject = label + where
	a.Record(c)
}
