package escape

import (
	"go/ast"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// calls reports costs inside callees at the call, where the callee's own package cannot: it knows
// neither how hot the call is nor what becomes of an inlined result.
func (f *finder) calls() {
	reported := map[ast.Node]bool{}
	for cost := range f.Overheads() {
		paidByEveryCall := cost.Callee != nil && cost.Sure && !cost.Optional
		if !paidByEveryCall || reported[cost.Node] {
			continue
		}
		callee, label := f.Model.Local(cost.Callee.Name), cost.Label
		if cost.Site != nil {
			label = f.Model.Label(cost.Site)
		}
		c := check.Cost{Rule: callRule, Node: cost.Node, Subject: callee, Price: check.Allocating(1, 16)}
		switch {
		case cost.Site != nil && cost.Kind == flow.Closure && f.escapesInCaller(cost.Site):
			reason := f.Explain(cost.Site.Cell)
			c.Rule, c.Why, c.Related = closureRule, f.why(cost.Site, reason), reason.Path
			c.What = "the closure that " + callee + " returns is allocated on the heap"
		case cost.Callee.Workspace && (cost.Callee.Object == nil || cost.Callee.Object.Pkg() != f.Pkg):
			if c.What = callee + " allocates " + label; len(cost.Chain) > 1 {
				c.What += " in " + cost.Chain[len(cost.Chain)-1]
			}
		default:
			continue
		}
		reported[cost.Node] = true
		f.Record(c)
	}
}

// escapesInCaller reports whether what an inlined callee creates gets out of the call before it escapes.
func (f *finder) escapesInCaller(site *flow.Site) bool {
	trace := f.Graph.Trace(site.Cell)
	return len(trace) > 0 && trace[len(trace)-1].Node != f.Graph.Via(site.Scope).Node
}
