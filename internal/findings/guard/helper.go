package guard

import (
	"cmp"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

const (
	maxItems = 2000 // to which the helpers of one function are expanded
	maxDepth = 3    // to which helpers of both versions are
)

// expand returns the costs of the helper that a call leads to, as the call's payer pays them.
func expand(call *item, costs []Cost, keepsHeat bool) []*item {
	for _, cost := range costs {
		cost.Hot = cost.Hot && keepsHeat
		it := &item{Cost: cost, payer: call.payer, caller: call, via: cmp.Or(call.via, call)}
		it.runAsOftenAs(call)
		// The note on a call describes any builder that is new, but only the first of its slices.
		isOldBuilder := cost.Result == "string" && call.Buffer.Owner == finding.NoBuffer
		if cost.Buffer.Owner == finding.Passed && !cost.Reserved && !isOldBuilder {
			it.Grows, it.Buffer, it.Reserved = cmp.Or(call.Grows, cost.Grows), call.Buffer, call.Reserved
			it.Minor = cost.Sites == 0 || cost.Minor && (call.Reserved || call.Buffer.Owner == finding.Passed)
		}
		if call.Sites == 1 && cost.Sites == 1 { // a generic helper's own types tell less
			it.Result = cmp.Or(call.Result, cost.Result)
		}
		call.inner = append(call.inner, it)
	}
	return call.inner
}

// runAsOftenAs adds the loops and the branches around a call to a cost in its callee.
func (it *item) runAsOftenAs(call *item) {
	it.mayEndLoop = call.mayEndLoop || call.Loops > 0 && it.Bypass.Tests != ""
	if it.Loops == 0 {
		it.Bypass.EndLoop = call.Bypass.EndLoop && !it.Branch
		it.Branch = it.Branch || call.Branch
	}
	it.Loops += call.Loops
	if call.Stage > 0 {
		it.Stage = call.Stage + max(it.Stage-1, 0)
	}
	if !it.Hot {
		it.Hot, it.ownTests, it.nestedCalls = call.Hot, len(it.tests()), call.branches()
	}
	it.Bypass.Tests += "," + call.Bypass.Tests
	it.Bypass.Apart += call.Bypass.Apart
}

// helperOf returns the helper whose costs may stand for a call. An opaque call of today stands for none:
// an earlier release's baseline lacks it, and its callee's costs would then seem new.
func (v *version) helperOf(it *item) (name string, ok bool) {
	name, ok = it.helper()
	return name, ok && !(v.isToday && it.Opaque)
}

// isWithin reports whether a function is on the way to it, so that a call of that is recursive.
func (it *item) isWithin(fn string) bool {
	return it != nil && (it.Func == fn || it.caller.isWithin(fn))
}

// expandNew appends items to result, with each call of a helper that only v has replaced by its costs.
// So a helper that was extracted or inlined changes nothing.
func (v *version) expandNew(items []*item, result []*item) []*item {
	for _, it := range items {
		switch helper, isHelper := v.helperOf(it); {
		case !isHelper, !v.isOnlyHere(helper), len(result) > maxItems:
			result = append(result, it)
		case it.isWithin(helper): // its costs are counted already
		default:
			v.expanded[helper] = true
			result = v.expandNew(expand(it, v.costs[helper], true), result)
		}
	}
	return result
}

// pairThroughHelpers pairs what is left with the costs of the helpers that both versions have. A function
// may call one in place of a copy of its code, or the reverse. A call stays if it leads to anything new.
func (c *comparison) pairThroughHelpers(f *function) {
	deeper := f.unpaired
	for range maxDepth {
		deeper = unpaired{c.before.expandOnce(deeper.before, deeper.now), c.now.expandOnce(deeper.now, deeper.before)}
		deeper.pairAlike()
	}
	deeper.pairReplaced()
	f.before = slices.DeleteFunc(f.before, (*item).anyPaired)
	f.now = slices.DeleteFunc(f.now, func(it *item) bool { return it.partner != nil || it.inner != nil && !it.isNew() })
}

// isNew reports whether it, or a cost that it leads to, matters and has no partner.
func (it *item) isNew() bool {
	if it.inner != nil {
		return slices.ContainsFunc(it.inner, (*item).isNew)
	}
	return it.partner == nil && !it.Minor && !it.isImprobable()
}

// expandOnce returns items with each call of a helper replaced by its costs, unless the other version makes
// that call too, or will once its own calls are expanded. Out of step, the two would never meet.
func (v *version) expandOnce(items, others []*item) (result []*item) {
	for _, it := range items {
		helper, isHelper := v.helperOf(it)
		switch costs := v.helperCosts(helper); {
		case !isHelper, costs == nil, len(result) >= maxItems, v.other.leadsTo(others, it):
			result = append(result, it)
		case it.via != nil && it.isWithin(helper):
			it.Minor = true // its costs are counted already
		default:
			// A helper that was measured to be hot has been so for other calls, and perhaps on other paths.
			result = append(result, expand(it, costs, !it.callsMeasuredCode())...)
		}
	}
	return result
}

func (v *version) helperCosts(helper string) []Cost {
	if costs := v.costs[helper]; costs != nil {
		return costs
	}
	return v.other.costs[helper] // a baseline lists only hot functions
}

// leadsTo reports whether items, or the helpers that they call, have a cost like the wanted one.
func (v *version) leadsTo(items []*item, wanted *item) bool {
	isWanted := func(c Cost) bool { return c.Class == wanted.Class && c.Target == wanted.Target }
	return slices.ContainsFunc(items, func(it *item) bool {
		helper, isHelper := v.helperOf(it)
		return it.isLike(wanted) || isHelper && slices.ContainsFunc(v.helperCosts(helper), isWanted)
	})
}
