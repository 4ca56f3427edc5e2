package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

const (
	maxItems = 2000 // that the helpers of one function are followed to
	maxDepth = 3    // to which helpers of both versions are followed
)

// enter returns the costs of the helper that it calls, as its payer pays them.
func (v *version) enter(it *item, helper string) []*item {
	for _, cost := range v.costs[helper] {
		if cost.Loops == 0 {
			cost.Bypass.EndLoop = it.Bypass.EndLoop && !cost.Branch
			cost.Branch = cost.Branch || it.Branch
		}
		cost.Loops += it.Loops
		if it.Stage > 0 {
			cost.Stage = it.Stage + max(cost.Stage-1, 0)
		}
		cost.Hot = cost.Hot || it.Hot
		cost.Bypass.Tests += "," + it.Bypass.Tests
		cost.Bypass.Apart += it.Bypass.Apart
		if cost.Buffer.Owner == finding.Passed && !cost.Reserved {
			cost.Grows, cost.Buffer, cost.Reserved = cmp.Or(it.Grows, cost.Grows), it.Buffer, it.Reserved
			cost.Slight = cost.Sites == 0 || cost.Slight && (it.Reserved || it.Buffer.Owner == finding.Passed)
		}
		it.inner = append(it.inner, &item{Cost: cost, payer: it.payer, via: cmp.Or(it.via, it)})
	}
	return it.inner
}

// isOnlyHere reports whether v has costs for a function, and the other version has none.
func (v *version) isOnlyHere(fn string) bool { return v.costs[fn] != nil && v.other.costs[fn] == nil }

// follow appends items to result, with each call of a helper that only v has replaced by its costs.
// So a helper that was extracted or inlined changes nothing.
func (v *version) follow(items []*item, callers []string, result []*item) []*item {
	for _, it := range items {
		switch helper, isHelper := it.helper(); {
		case !isHelper, !v.isOnlyHere(helper), len(result) > maxItems:
			result = append(result, it)
		case slices.Contains(callers, helper): // its costs are counted already
		default:
			v.followed[helper] = true
			result = v.follow(v.enter(it, helper), append(callers, helper), result)
		}
	}
	return result
}

// pairThroughHelpers pairs what is left with the costs of the helpers that both versions have. A function
// may call one in place of a copy of its code, or the reverse. The calls stay in l if that fails.
func (c *comparison) pairThroughHelpers(l *ledger) {
	opened := *l
	for range maxDepth {
		opened = ledger{c.before.open(opened.before, opened.now), c.now.open(opened.now, opened.before)}
		opened.pairAlike()
	}
	l.before = slices.DeleteFunc(l.before, (*item).anyPaired)
	l.now = slices.DeleteFunc(l.now, func(it *item) bool { return it.partner != nil || it.inner != nil && !it.isNew() })
}

// open returns items with each call of a helper replaced by its costs, unless the other version makes that call too.
func (v *version) open(items, others []*item) (result []*item) {
	for _, it := range items {
		helper, isHelper := it.helper()
		if isHelper && v.costs[helper] != nil && len(result) < maxItems && !sharesTarget(others, it) {
			result = append(result, v.enter(it, helper)...)
		} else {
			result = append(result, it)
		}
	}
	return result
}

// isSameThroughCalls reports whether what is left of a function is calls of the user's own functions
// in one version, and as many sites in the other: a helper that cannot be followed.
func (c *comparison) isSameThroughCalls(l *ledger) bool {
	onlyOwnCalls := func(items []*item) bool {
		return !slices.ContainsFunc(items, func(it *item) bool { return it.Sites > 0 && (it.Class != call || !c.isNear(it.Target)) })
	}
	isWorse := slices.ContainsFunc(l.now, func(now *item) bool { return sharesTarget(l.before, now) })
	count := sites(l.now)
	return count > 0 && count == sites(l.before) && !isWorse && (onlyOwnCalls(l.before) || onlyOwnCalls(l.now))
}

// isNear reports whether a callee may belong to the user's module.
func (c *comparison) isNear(callee string) bool {
	root, _, _ := strings.Cut(c.pkgPath, "/")
	return strings.HasPrefix(callee, ".") || strings.HasPrefix(callee, root+"/") || strings.HasPrefix(callee, root+".")
}

// isStandard reports whether a callee belongs to the standard library.
func (c *comparison) isStandard(callee string) bool {
	host, _, hasFolder := strings.Cut(callee, "/")
	return !c.isNear(callee) && !(hasFolder && strings.Contains(host, "."))
}
