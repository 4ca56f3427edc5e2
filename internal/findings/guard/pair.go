package guard

import (
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An item is a cost as a hot function pays it, itself or through helpers.
type item struct {
	Cost
	payer   string  // the hot function
	partner *item   // the same cost in the other version
	inner   []*item // the costs of the helper that it calls, if that was expanded

	// These are set if it lies in a helper.
	caller *item // the call of that helper
	via    *item // the payer's call that leads to it
	// mayEndLoop says that a loop repeats the call, but a test in the helper can skip the cost.
	// The helper may tell the loop to end whenever it has paid.
	mayEndLoop bool

	// These are set if that helper is not hot itself.
	ownTests    int // those in the helper that can skip it
	nestedCalls int // those on the way that are in a branch
}

func itemsOf(costs []Cost) (items []*item) {
	for _, cost := range costs {
		items = append(items, &item{Cost: cost, payer: cost.Func})
	}
	return items
}

func (it *item) isPaired() bool { return it.partner != nil }

// anyPaired reports whether it, or a cost that it leads to, has a partner.
func (it *item) anyPaired() bool {
	return it.partner != nil || slices.ContainsFunc(it.inner, (*item).anyPaired)
}

func (it *item) isLike(other *item) bool { return it.Class == other.Class && it.Target == other.Target }

// unpaired holds the items of two versions that have no partner yet.
type unpaired struct{ before, now []*item }

// withoutChanged leaves out the items that have a like one in the other version. Those have neither
// moved nor been replaced.
func (u *unpaired) withoutChanged() *unpaired {
	unlike := func(items, others []*item) []*item {
		return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return slices.ContainsFunc(others, it.isLike) })
	}
	return &unpaired{unlike(u.before, u.now), unlike(u.now, u.before)}
}

// A key is what two items must share to be partners.
type key struct {
	class    Class
	reserved bool

	target, subject, context string
	size, room               finding.Amount
	tests                    string
	stage, apart             int
	sites                    int64
}

func anyItem(*item) key { return key{} }

func sameClass(it *item) key { return key{class: it.Class, reserved: it.Reserved} }

func alike(it *item) key { return key{class: it.Class, target: it.Target} }

func sameTarget(it *item) key { return key{class: it.Class, reserved: it.Reserved, target: it.Target} }

func sameSubject(it *item) key {
	k := sameTarget(it)
	k.subject = it.Subject
	return k
}

func sameLine(it *item) key {
	k := sameSubject(it)
	k.context = it.Context
	return k
}

// andMeasures adds to a key what could otherwise pair a small cost with a large one.
func andMeasures(keyOf func(*item) key) func(*item) key {
	return func(it *item) key {
		k := keyOf(it)
		k.size, k.room, k.tests, k.stage = it.Size, it.Buffer.Room, it.Bypass.Tests, it.Stage
		return k
	}
}

func samePlace(it *item) key {
	k := andMeasures(sameLine)(it)
	k.apart = it.Bypass.Apart
	return k
}

func unchanged(it *item) key {
	k := samePlace(it)
	k.sites = it.Sites
	return k
}

func always(_, _ *item) bool { return true }

func noWorse(before, now *item) bool { return worsening(before, now) == "" }

func asOften(before, now *item) bool {
	return now.frequency() == before.frequency() && noWorse(before, now)
}

// pairAlike pairs the items of one class and target, those that have most in common first.
func (u *unpaired) pairAlike() {
	u.pair(unchanged, asOften)
	u.pair(samePlace, asOften)
	u.pair(andMeasures(sameLine), asOften)
	u.pair(sameLine, asOften)
	u.pair(andMeasures(sameTarget), asOften)
	u.pair(sameSubject, noWorse)
	u.pair(sameTarget, asOften)
	u.pair(sameTarget, noWorse)
	// Growth of a local buffer that has been given room is left for the allocation that gives it.
	u.pair(alike, func(before, now *item) bool { return !before.growsFromNothing() && noWorse(before, now) })
}

// growsFromNothing reports whether c fills a local buffer that was given no room.
func (c *Cost) growsFromNothing() bool { return c.Buffer.Owner == finding.Own && !c.Reserved }

// pair gives each of today's items the first earlier one that has its key and fits.
func (u *unpaired) pair(keyOf func(*item) key, fits func(before, now *item) bool) {
	if len(u.before) == 0 || len(u.now) == 0 {
		return
	}
	waiting := map[key][]*item{}
	for _, before := range u.before {
		k := keyOf(before)
		waiting[k] = append(waiting[k], before)
	}
	for _, now := range u.now {
		k := keyOf(now)
		candidates := waiting[k]
		i := slices.IndexFunc(candidates, func(before *item) bool { return fits(before, now) })
		if i < 0 {
			continue
		}
		now.partner, candidates[i].partner = candidates[i], now
		copy(candidates[1:], candidates[:i]) // which is nothing, if they are in order
		waiting[k] = candidates[1:]
	}
	u.dropPaired()
}

func (u *unpaired) dropPaired() {
	u.before, u.now = slices.DeleteFunc(u.before, (*item).isPaired), slices.DeleteFunc(u.now, (*item).isPaired)
}
