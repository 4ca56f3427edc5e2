package guard

import (
	"cmp"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// pairRewritten pairs the costs that a call of the function paid before too, in another form.
func (c *comparison) pairRewritten(f *function) {
	f.pair(anyItem, reserves)
	f.pair(sameClass, isRenamed)
	f.pairReplaced()
	c.pairFormerlyCold(f)
	f.now = slices.DeleteFunc(f.now, f.isAlternative)
	if c.isSameThroughCalls(f) {
		f.unpaired = unpaired{}
	}
}

// reserves reports whether now gives its room to a buffer that used to grow.
//
//	var list []T    list := make([]T, 0, n)
//	b.WriteString   b.Grow(n); b.WriteString
func reserves(before, now *item) bool {
	if !before.growsFromNothing() || before.Loops < now.Loops {
		return false
	}
	makes := now.isMake() && now.product() == before.product()
	return makes || now.Reserves && before.Class == call
}

func (c *Cost) isMake() bool { return c.Class == "slice" || c.Class == "map" }

// isRenamed reports whether now allocates as much as before, whatever its type or its callee is called.
func isRenamed(before, now *item) bool {
	stoppedGrowing := before.Buffer.Owner != finding.NoBuffer && now.Buffer.Owner == finding.NoBuffer
	return now.Sites == before.Sites && !stoppedGrowing && noWorse(before, now)
}

// pairReplaced pairs the allocations that make the same kind of value in another way, and no more often.
//
//	make(T, len(m)) and a loop          maps.Clone(m)
//	fmt.Sprintf("%s:%d", file, line)    file + ":" + strconv.Itoa(line)
func (u *unpaired) pairReplaced() {
	gone, rest := slices.Clone(u.before), u.withoutChanged()
	rest.now = slices.DeleteFunc(rest.now, func(it *item) bool { return it.Minor })
	rest.pair(sameProduct, replaces)
	// The other parts of such a string take the place of the boxes for the call that made it.
	rest.pair(anyItem, func(before, now *item) bool {
		boxedFor := func(old *item) bool {
			return old.Class == call && old.Bypass.Tests == before.Bypass.Tests && replaces(old, now)
		}
		return before.Class == box && slices.ContainsFunc(gone, boxedFor)
	})
	u.dropPaired()
}

func sameProduct(it *item) key { return key{target: it.product()} }

// fewSites is how many a callee may have to count as one allocation. They lie on different paths, as a rule.
const fewSites = 2

func replaces(before, now *item) bool {
	switch {
	case now.product() == "", now.product() != before.product():
		return false
	case before.Class == box && now.Class == box: // of different values
		return false
	case before.Minor:
		return false
	case now.Loops < before.Loops: // the callee's sites count for less than the iterations
		return true
	case now.Sites > max(before.Sites, fewSites):
		return false
	case before.Buffer.Owner != finding.NoBuffer && now.Buffer.Owner == finding.NoBuffer:
		return false // most writes to a buffer allocate nothing
	}
	return len(now.tests()) >= len(before.tests()) && noWorse(before, now)
}

// isAsRare reports whether now is in no more loops than before, and behind all of its tests.
func isAsRare(before, now *item) bool {
	return now.Loops <= before.Loops && len(without(before.tests(), now.tests())) == 0
}

// pairFormerlyCold pairs the costs that are behind the same tests as ever, but whose path no longer
// looks like the handling of a failure.
func (c *comparison) pairFormerlyCold(f *function) {
	u := unpaired{itemsOf(c.before.cold[f.name]), itemsOf(c.now.cold[f.name])}
	u.pair(alike, always) // those that are cold still
	u.now = f.now
	u.pair(alike, isAsRare)
	f.now = u.now
	for _, it := range f.today {
		if it.partner != nil && it.partner.Cold {
			it.partner.Sites = it.Sites // the model counts none on a cold path, so its callee has not grown
		}
	}
}

// isAlternative reports whether it lies in a new branch that runs in place of a like cost.
//
//	return f(a)    if cached { return f(b) }; return f(a)
func (f *function) isAlternative(it *item) bool {
	return slices.ContainsFunc(f.today, func(other *item) bool {
		old := other.partner
		if old == nil || !it.sharesRuns(other) {
			return false
		}
		isCheaperCall := it.Class == call && old.Usual > 0 && it.Usual <= old.Usual && it.Sites <= old.Sites
		return noWorse(old, it) && (it.isLike(other) || isCheaperCall || replaces(old, it))
	})
}

// sharesRuns reports whether a new branch divides the runs of an old cost between it and other, that cost's partner.
func (it *item) sharesRuns(other *item) bool {
	old := other.partner
	if min(len(it.tests()), len(other.tests())) > len(old.tests()) {
		return it.leadsAwayFrom(other) || other.leadsAwayFrom(it)
	}
	// A new case adds no test to the default, or to the last else, but only a branch before it.
	isCaseBefore := func(a, b *item) bool { return b.isInDefault() && a.leadsAwayFrom(b) }
	return other.Bypass.Apart > old.Bypass.Apart && (isCaseBefore(it, other) || isCaseBefore(other, it))
}

func (c *Cost) isInDefault() bool {
	return c.Bypass.Nested && len(c.Bypass.Sides) > 0 && c.Bypass.Sides[0] < 0
}

// leadsAwayFrom reports whether other lies on the other side of the innermost branch around it.
func (it *item) leadsAwayFrom(other *item) bool {
	if it.via != other.via || it.Func != other.Func {
		it, other = cmp.Or(it.via, it), cmp.Or(other.via, other)
	}
	return len(it.Bypass.Sides) > 0 && slices.Contains(other.Bypass.Sides, -it.Bypass.Sides[0])
}

// isSameThroughCalls reports whether what is left of a function is calls of helpers in one version, and as
// many sites in the other. Such a helper cannot be expanded, because it is in another package, or is gone
// and a baseline does not list it.
func (c *comparison) isSameThroughCalls(f *function) bool {
	sum := func(items []*item) (sites int64, onlyHelpers bool) {
		onlyHelpers = true
		for _, it := range items {
			sites += it.Sites
			isHelper := it.Class == call && it.inner == nil && !isStandard(it.Target, c.pkgPath)
			onlyHelpers = onlyHelpers && (it.Sites == 0 || isHelper)
		}
		return sites, onlyHelpers
	}
	was, wasCalls := sum(f.before)
	is, isCalls := sum(f.now)
	anyChanged := len(f.withoutChanged().now) < len(f.now)
	return is > 0 && is == was && !anyChanged && (wasCalls || isCalls)
}
