package guard

import "slices"

// An item is a cost as a hot function pays it, itself or through helpers.
type item struct {
	Cost
	payer   string // the hot function
	via     *item  // the payer's call that leads to it, if it lies in a helper
	partner *item  // the same cost in the other version
}

// A ledger holds the items of two versions that have no partner yet.
type ledger struct{ before, now []*item }

// A likeness is what two items must share to be partners.
type likeness struct {
	class    Class
	reserved bool
	text     string
}

func sameTarget(it *item) likeness { return likeness{it.Class, it.Reserved, it.Target} }
func sameClass(it *item) likeness  { return likeness{it.Class, it.Reserved, ""} }

func asOften(before, now *item) bool     { return now.frequency() == before.frequency() }
func noMoreOften(before, now *item) bool { return now.frequency() <= before.frequency() }

// pairAlike pairs the items of one class and target, those that have most in common first.
func (l *ledger) pairAlike() {
	l.pair(func(it *item) likeness { return likeness{it.Class, it.Reserved, it.Target + it.Subject + it.Context} }, asOften)
	l.pair(func(it *item) likeness { return likeness{it.Class, it.Reserved, it.Target + it.Subject} }, noMoreOften)
	l.pair(sameTarget, asOften)
	l.pair(sameTarget, noMoreOften)
}

// pairRenamed pairs items whose type or callee has another name, but which allocate as much.
func (l *ledger) pairRenamed() {
	l.pair(sameClass, func(before, now *item) bool { return now.Sites == before.Sites && noMoreOften(before, now) })
}

func (l *ledger) pair(key func(*item) likeness, fits func(before, now *item) bool) {
	waiting := map[likeness][]*item{}
	for _, before := range l.before {
		waiting[key(before)] = append(waiting[key(before)], before)
	}
	for _, now := range l.now {
		candidates := waiting[key(now)]
		i := slices.IndexFunc(candidates, func(before *item) bool { return fits(before, now) })
		if i < 0 {
			continue
		}
		now.partner, candidates[i].partner = candidates[i], now
		copy(candidates[1:], candidates[:i])
		waiting[key(now)] = candidates[1:]
	}
	l.dropPaired()
}

func (l *ledger) dropPaired() {
	paired := func(it *item) bool { return it.partner != nil }
	l.before, l.now = slices.DeleteFunc(l.before, paired), slices.DeleteFunc(l.now, paired)
}

// sites sums the places where items allocate.
func sites(items []*item) (total int64) {
	for _, it := range items {
		total += it.Sites
	}
	return total
}
