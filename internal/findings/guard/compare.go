package guard

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Diff lists what one hot function has gained and lost.
type Diff struct {
	Package, Func string
	Added         []Addition
	Removed       []Cost
}

// An Addition is a cost of today that the earlier version did not have.
type Addition struct {
	Cost
	How    string // "moved into a loop"
	Source int    // the index of the finding whose heat makes it matter: its own, or that of a call
}

// Grown is the How of a call that is not new, but whose callee has more sites.
const Grown = "the callee allocates more"

// maxItems bounds how far the helpers of one function are followed.
const maxItems = 2000

// A version is the costs of a package, by function.
type version struct {
	costs    map[string][]Cost
	followed map[string]bool // helpers whose costs were counted as a caller's
}

func newVersion(costs []Cost) *version {
	v := &version{map[string][]Cost{}, map[string]bool{}}
	for _, c := range costs {
		v.costs[c.Func] = append(v.costs[c.Func], c)
	}
	return v
}

func (v *version) isHot(fn string) bool {
	return slices.ContainsFunc(v.costs[fn], func(c Cost) bool { return c.Hot })
}

type comparison struct {
	pkgPath     string
	before, now *version
	items       []*item // of today
}

// Compare returns the differences between two versions of a package, by function name.
func Compare(pkgPath string, before, now []Cost) []Diff {
	c := &comparison{pkgPath: pkgPath, before: newVersion(before), now: newVersion(now)}
	ledgers := map[string]*ledger{}
	for _, fn := range c.hotFunctions() {
		// A helper that only one version has is accounted for by its callers.
		if !c.before.followed[fn] && !c.now.followed[fn] {
			ledgers[fn] = c.open(fn)
		}
	}
	// Code may have moved from one hot function to another, or its function may have a new name.
	var moved ledger
	names := slices.Sorted(maps.Keys(ledgers))
	for _, fn := range names {
		moved.before, moved.now = append(moved.before, ledgers[fn].before...), append(moved.now, ledgers[fn].now...)
	}
	moved.pairAlike()
	for _, l := range ledgers {
		l.dropPaired()
		l.pairRenamed()
		if c.sameThroughCalls(l) {
			*l = ledger{}
		}
	}
	return c.diffs(names, ledgers)
}

// hotFunctions returns the functions to compare, with callers before the helpers that they may follow.
func (c *comparison) hotFunctions() []string {
	late := map[string]int{}
	for _, v := range []*version{c.before, c.now} {
		for fn := range v.costs {
			if c.now.isHot(fn) || c.before.isHot(fn) && c.now.costs[fn] == nil {
				late[fn] = 0
			}
		}
	}
	for _, v := range []*version{c.before, c.now} {
		for fn := range late {
			for _, cost := range v.costs[fn] {
				if helper, ok := cost.helper(); ok && helper != fn && v.isHot(helper) && c.other(v).costs[helper] == nil {
					late[helper] = 1
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(late), func(a, b string) int { return cmp.Or(cmp.Compare(late[a], late[b]), cmp.Compare(a, b)) })
}

func (c *comparison) other(v *version) *version {
	if v == c.now {
		return c.before
	}
	return c.now
}

// open pairs the costs of one function.
func (c *comparison) open(fn string) *ledger {
	items := func(v *version) (items []*item) {
		for _, cost := range v.costs[fn] {
			items = append(items, &item{Cost: cost, payer: fn})
		}
		return items
	}
	l := &ledger{items(c.before), items(c.now)}
	c.items = append(c.items, l.now...)
	l.pairAlike()
	l.before, l.now = c.follow(c.before, l.before, []string{fn}, nil), c.follow(c.now, l.now, []string{fn}, nil)
	for _, it := range l.now {
		if it.via != nil {
			c.items = append(c.items, it)
		}
	}
	l.pairAlike()
	return l
}

// follow appends items to result, with each call of a helper that only v has replaced by its costs.
func (c *comparison) follow(v *version, items []*item, stack []string, result []*item) []*item {
	for _, it := range items {
		helper, isHelper := it.helper()
		onlyHere := isHelper && v.costs[helper] != nil && c.other(v).costs[helper] == nil
		if onlyHere && slices.Contains(stack, helper) {
			continue // its costs are counted already
		}
		if !onlyHere || len(result) > maxItems {
			result = append(result, it)
			continue
		}
		v.followed[helper] = true
		var inner []*item
		for _, cost := range v.costs[helper] {
			cost.Branch = cost.Branch || cost.Loops == 0 && it.Branch
			cost.Loops, cost.Hot = cost.Loops+it.Loops, cost.Hot || it.Hot
			inner = append(inner, &item{Cost: cost, payer: it.payer, via: cmp.Or(it.via, it)})
		}
		result = c.follow(v, inner, append(stack, helper), result)
	}
	return result
}

// sameThroughCalls reports whether what is left of a function is calls of the user's own functions
// in one version, and as many sites in the other: a helper that cannot be followed.
func (c *comparison) sameThroughCalls(l *ledger) bool {
	ownCalls := func(items []*item) bool {
		return len(items) > 0 && !slices.ContainsFunc(items, func(it *item) bool { return it.Class != call || !c.isNear(it.Target) })
	}
	loopsMore := slices.ContainsFunc(l.now, func(now *item) bool {
		return slices.ContainsFunc(l.before, func(before *item) bool { return sameTarget(before) == sameTarget(now) })
	})
	return sites(l.before) == sites(l.now) && (ownCalls(l.before) || ownCalls(l.now)) && !loopsMore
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

func (c *comparison) diffs(names []string, ledgers map[string]*ledger) (diffs []Diff) {
	added := map[string][]Addition{}
	partlyKnown := map[*item]bool{} // calls of helpers that hold costs of the earlier version
	growing := map[[2]string]int{}  // by function and what it grew before too, the deepest loop in which it does, plus one
	for _, it := range c.items {
		if key := [2]string{it.Func, it.Grows}; it.partner != nil && it.Grows != "" {
			growing[key] = max(growing[key], it.Loops+1)
		}
		if it.partner != nil && it.via != nil {
			partlyKnown[it.via] = true
		}
		if it.partner != nil && c.hasGrown(it) {
			added[it.payer] = append(added[it.payer], Addition{it.Cost, Grown, cmp.Or(it.via, it).Index})
		}
	}
	for _, fn := range names {
		l, diff := ledgers[fn], Diff{Package: c.pkgPath, Func: fn, Added: added[fn]}
		reported := map[int]bool{}
		for _, it := range l.now {
			if !it.Hot || it.Slight || l.isAmortised(it, growing[[2]string{it.Func, it.Grows}]) || c.beganInHotHelper(it) {
				continue
			}
			a := Addition{it.Cost, l.explain(it), cmp.Or(it.via, it).Index}
			if it.via != nil && !partlyKnown[it.via] && !c.now.isHot(it.Func) {
				a.Cost = it.via.Cost // all of the helper is new, so its call says it once
			}
			if !reported[a.Index] {
				reported[a.Index], diff.Added = true, append(diff.Added, a)
			}
		}
		for _, it := range l.before {
			if it.partner == nil && !it.Reserved && it.Sites > 0 {
				diff.Removed = append(diff.Removed, it.Cost)
			}
		}
		if len(diff.Added)+len(diff.Removed) > 0 {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// isAmortised reports whether it only adds to growth that was there before, and so allocates next to
// nothing. Its function grew the same thing already in fewer than the given number of loops.
func (l *ledger) isAmortised(it *item, loops int) bool {
	if it.Grows == "" {
		return false
	}
	wasSkipped := slices.ContainsFunc(l.before, func(before *item) bool { return sameTarget(before) == sameTarget(it) && before.Loops == it.Loops })
	return it.Loops < loops || it.HotCallee || wasSkipped
}

// beganInHotHelper reports whether it calls a function that allocated nothing before, and that
// reports the very site itself.
func (c *comparison) beganInHotHelper(it *item) bool {
	helper, ok := it.helper()
	return ok && c.now.isHot(helper) && !slices.ContainsFunc(c.before.costs[helper], func(before Cost) bool { return before.Sites > 0 })
}

// hasGrown reports whether a call that both versions make is to be reported for its callee's new sites.
func (c *comparison) hasGrown(it *item) bool {
	helper, isHelper := it.helper()
	switch {
	case !it.Hot, it.Sites <= it.partner.Sites:
		return false
	case it.HotCallee, isHelper && c.now.isHot(helper):
		return false // it reports the very site
	case it.Branch && (isHelper || it.Measured && c.isNear(it.Target)):
		return false // it allocated before, so it would be hot itself if this branch ran often
	}
	return !c.isStandard(it.Target) // which changes with the toolchain, and with no edit
}

// explain says how it came to be new, and pairs it with what it has replaced.
func (l *ledger) explain(it *item) string {
	for _, before := range l.before {
		if before.partner != nil || before.Class != it.Class || before.Target != it.Target {
			continue
		}
		switch before.partner = it; {
		case before.Reserved:
			return "lost its capacity"
		case before.Loops < it.Loops:
			return "moved into a loop"
		}
		return "no longer skipped"
	}
	if it.Sites == 0 {
		return "new cost"
	}
	return "new allocation"
}
