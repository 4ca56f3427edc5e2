package escape

import (
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// literal reports an object that is on the heap only because the compiler does not know a callee.
func (f *finder) literal(site *flow.Site) (reported bool) {
	if site.Kind == flow.Text || site.OnStack == model.Yes || !f.onlyPassed(site) {
		return false
	}
	node, reason := site.Source.Node, f.Explain(site.Cell)
	cost := check.Cost{
		Rule: literalRule, Node: node, What: f.Model.Label(site) + " is allocated on the heap", Why: reason.Text, Related: reason.Path,
		Remedy: f.reuse(site, node.Pos(), reason), Price: check.Allocating(1, f.Size(site)),
	}
	if site.Kind == flow.Variadic && reason.Node == node {
		cost.Why = "the compiler does not know the callee"
	}
	if scratch := f.scratchSlice(site); scratch.Text != "" {
		cost.Remedy, cost.Fix = scratch.Remedy, scratch.fix
	}
	f.Record(cost)
	return true
}
