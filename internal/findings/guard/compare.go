package guard

import (
	"cmp"
	"maps"
	"slices"
)

// A version is the costs of a package, by function.
type version struct {
	costs    map[string][]Cost
	hot      map[string]bool
	followed map[string]bool // helpers whose costs were counted as a caller's
	other    *version
}

func newVersion(costs []Cost) *version {
	v := &version{costs: map[string][]Cost{}, hot: map[string]bool{}, followed: map[string]bool{}}
	for _, c := range costs {
		v.costs[c.Func] = append(v.costs[c.Func], c)
		if c.Hot {
			v.hot[c.Func] = true
		}
	}
	return v
}

type comparison struct {
	pkgPath     string
	before, now *version
}

// An account is the comparison of one hot function.
type account struct {
	fn string
	ledger
	today []*item // all its costs of today, paired or not
	gone  []*item // its earlier costs that it does not have in the same form
}

// Compare returns the differences between two versions of a package, by function name. It pairs each
// of today's costs with an earlier one that was no better, by ever looser likenesses. What is left is new.
func Compare(pkgPath string, before, now []Cost) (diffs []Diff) {
	c := &comparison{pkgPath, newVersion(before), newVersion(now)}
	c.before.other, c.now.other = c.now, c.before
	var accounts []*account
	for _, fn := range c.hotFunctions() {
		// A helper that only one version has is accounted for by its callers.
		if !c.before.followed[fn] && !c.now.followed[fn] {
			accounts = append(accounts, c.open(fn))
		}
	}
	slices.SortFunc(accounts, func(a, b *account) int { return cmp.Compare(a.fn, b.fn) })
	pairMoved(accounts)
	for _, a := range accounts {
		a.gone = slices.Clone(a.before)
		c.pairThroughHelpers(&a.ledger)
		a.pairReserving()
		a.pairRenamed()
		if c.isSameThroughCalls(&a.ledger) {
			a.ledger = ledger{}
		}
		if diff := c.diff(a); !diff.IsEmpty() {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// hotFunctions returns the functions to compare, with callers before the helpers that they may follow.
func (c *comparison) hotFunctions() []string {
	rank := map[string]int{}
	for fn := range c.now.hot {
		rank[fn] = 0
	}
	for fn := range c.before.hot {
		if c.before.isOnlyHere(fn) {
			rank[fn] = 0
		}
	}
	for _, v := range []*version{c.before, c.now} {
		for fn := range rank {
			for _, cost := range v.costs[fn] {
				if helper, ok := cost.helper(); ok && helper != fn && v.hot[helper] && v.isOnlyHere(helper) {
					rank[helper] = 1
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(rank), func(a, b string) int { return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b)) })
}

// open pairs the costs of one function, and then those of the helpers that only one version has.
func (c *comparison) open(fn string) *account {
	a := &account{fn: fn, today: c.now.items(fn)}
	a.ledger = ledger{c.before.items(fn), slices.Clone(a.today)}
	a.pairAlike()
	a.ledger = ledger{c.before.follow(a.before, []string{fn}, nil), c.now.follow(a.now, []string{fn}, nil)}
	for _, it := range a.now {
		if it.via != nil {
			a.today = append(a.today, it)
		}
	}
	a.pairAlike()
	return a
}

func (v *version) items(fn string) (items []*item) {
	for _, cost := range v.costs[fn] {
		items = append(items, &item{Cost: cost, payer: fn})
	}
	return items
}

// pairMoved pairs code that has moved from one hot function to another.
func pairMoved(accounts []*account) {
	var all ledger
	for _, a := range accounts {
		// What has a like cost in the other version of its own function has not moved, but changed.
		all.before, all.now = append(all.before, unlike(a.before, a.now)...), append(all.now, unlike(a.now, a.before)...)
	}
	all.pairAlike()
	for _, a := range accounts {
		a.dropPaired()
	}
}

// unlike returns the items whose class and target none of the others has.
func unlike(items, others []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return sharesTarget(others, it) })
}
