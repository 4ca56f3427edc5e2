package guard

import (
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An item is a cost as a hot function pays it, itself or through helpers.
type item struct {
	Cost
	payer   string  // the hot function
	via     *item   // the payer's call that leads to it, if it lies in a helper
	inner   []*item // the costs of the helper that it calls, if that was followed
	partner *item   // the same cost in the other version
}

// anyPaired reports whether it, or a cost that it leads to, has a partner.
func (it *item) anyPaired() bool {
	return it.partner != nil || slices.ContainsFunc(it.inner, (*item).anyPaired)
}

// isNew reports whether it, or a cost that it leads to, matters and has no partner.
func (it *item) isNew() bool {
	if it.inner != nil {
		return slices.ContainsFunc(it.inner, (*item).isNew)
	}
	return it.partner == nil && !it.Slight
}

// A ledger holds the items of two versions that have no partner yet.
type ledger struct{ before, now []*item }

// A likeness is what two items must share to be partners.
type likeness struct {
	class    Class
	reserved bool

	target, subject, context string
	size, room               finding.Amount
	tests                    string
	stage, apart             int
	sites                    int64
}

func sameClass(it *item) likeness { return likeness{class: it.Class, reserved: it.Reserved} }

func sameTarget(it *item) likeness {
	like := sameClass(it)
	like.target = it.Target
	return like
}

func sameSubject(it *item) likeness {
	like := sameTarget(it)
	like.subject = it.Subject
	return like
}

func sameLine(it *item) likeness {
	like := sameSubject(it)
	like.context = it.Context
	return like
}

// andMeasures adds to a likeness what could otherwise pair a small cost with a large one.
func andMeasures(key func(*item) likeness) func(*item) likeness {
	return func(it *item) likeness {
		like := key(it)
		like.size, like.room, like.tests, like.stage = it.Size, it.Buffer.Room, it.Bypass.Tests, it.Stage
		return like
	}
}

func unchanged(it *item) likeness {
	like := andMeasures(sameLine)(it)
	like.apart, like.sites = it.Bypass.Apart, it.Sites
	return like
}

func noWorse(before, now *item) bool { return worsening(before, now) == "" }
func asOften(before, now *item) bool {
	return now.frequency() == before.frequency() && noWorse(before, now)
}

// pairAlike pairs the items of one class and target, those that have most in common first.
func (l *ledger) pairAlike() {
	l.pair(unchanged, asOften)
	l.pair(andMeasures(sameLine), asOften)
	l.pair(sameLine, asOften)
	l.pair(andMeasures(sameTarget), asOften)
	l.pair(sameSubject, noWorse)
	l.pair(sameTarget, asOften)
	l.pair(sameTarget, noWorse)
	// Whether a call is reserved also follows from its callee. Only pairReserving needs the rest.
	l.pair(func(it *item) likeness { return likeness{class: it.Class, target: it.Target} }, func(before, now *item) bool {
		return (before.Reserved || before.Buffer.Owner != finding.Own) && noWorse(before, now)
	})
}

// pairRenamed pairs items whose type or callee has another name, but which allocate as much.
func (l *ledger) pairRenamed() {
	l.pair(sameClass, func(before, now *item) bool {
		stoppedGrowing := before.Buffer.Owner != finding.NoBuffer && now.Buffer.Owner == finding.NoBuffer
		return now.Sites == before.Sites && !stoppedGrowing && noWorse(before, now)
	})
}

// pairReserving pairs the allocation that gives a buffer its capacity with the growth that it replaces.
func (l *ledger) pairReserving() {
	l.pair(func(*item) likeness { return likeness{} }, func(before, now *item) bool {
		grew := before.Buffer.Owner == finding.Own && !before.Reserved && before.Loops >= now.Loops
		makes := now.Class == slice && before.Class == sliceGrowth && now.Target == before.Target
		return grew && (makes || now.Reserves && before.Class == call)
	})
}

func (l *ledger) pair(key func(*item) likeness, fits func(before, now *item) bool) {
	if len(l.before) == 0 || len(l.now) == 0 {
		return
	}
	waiting := map[likeness][]*item{}
	for _, before := range l.before {
		like := key(before)
		waiting[like] = append(waiting[like], before)
	}
	for _, now := range l.now {
		like := key(now)
		candidates := waiting[like]
		i := slices.IndexFunc(candidates, func(before *item) bool { return fits(before, now) })
		if i < 0 {
			continue
		}
		now.partner, candidates[i].partner = candidates[i], now
		copy(candidates[1:], candidates[:i])
		waiting[like] = candidates[1:]
	}
	l.dropPaired()
}

func (l *ledger) dropPaired() {
	paired := func(it *item) bool { return it.partner != nil }
	l.before, l.now = slices.DeleteFunc(l.before, paired), slices.DeleteFunc(l.now, paired)
}

// sharesTarget reports whether any of items has the class and the target of it.
func sharesTarget(items []*item, it *item) bool {
	return slices.ContainsFunc(items, func(other *item) bool { return other.Class == it.Class && other.Target == it.Target })
}

// sites sums the places where items allocate.
func sites(items []*item) (total int64) {
	for _, it := range items {
		total += it.Sites
	}
	return total
}
