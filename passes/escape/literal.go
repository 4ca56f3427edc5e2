package escape

import (
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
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

// temporaries reports the slices and maps that do not escape, but whose size is not constant.
func (f *finder) temporaries() {
	sites := f.Graph.OwnSites()
	for i := range sites {
		site := &sites[i]
		if site.Kind != flow.Literal || f.Graph.Escapes(site.Cell) != model.No {
			continue
		}
		room, sized := roomOnStack[site.Condition]
		if !sized || site.OnStack != model.Unknown || f.FitsStack(f.Function, site) {
			continue
		}
		remedy := f.longerLived(site, site.Source.Node.Pos(), ", if it is usually larger")
		remedy.Clarity = finding.Obscure
		f.Record(check.Cost{
			Rule: temporaryRule, Node: site.Source.Node, What: f.Model.Label(site) + " (unless it fits " + room + ") is allocated on the heap",
			Why: "the stack has no more room for it, though it does not escape", Remedy: remedy, Price: check.Allocating(1, 0),
		})
	}
}

var roomOnStack = map[flow.Condition]string{flow.TooLong: "32 B", flow.ManyEntries: "8 entries"}
