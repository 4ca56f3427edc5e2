package escape

import (
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// literal reports an object that is on the heap only because the compiler does not know a callee.
func (f *finder) literal(site *flow.Site) {
	if site.OnStack != model.No || !f.onlyPassed(site) {
		return
	}
	node, reason, size := site.Source.Node, f.Explain(site.Cell), f.Model.Layout.Shape(site.Source.Type).Size
	cost := check.Cost{
		Rule: literalRule, Node: node, What: f.Model.Label(site) + " is allocated on the heap", Why: reason.Text, Related: reason.Path,
		Remedy: f.reuse(site, node.Pos(), reason), Price: check.Allocating(1, size),
	}
	if site.Kind == flow.Variadic && reason.Node == node {
		cost.Why = "the compiler does not know the callee"
	}
	f.Record(cost)
}
