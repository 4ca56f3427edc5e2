// Package guard finds the costs of hot code that an earlier version of it did not have.
//
// It compares costs by what they are, not by where they stand or what they are called. [Compare] takes
// one hot function at a time:
//
//  1. It pairs each of today's costs with an earlier one that was no better (pair.go, change.go).
//  2. It looks for the rest in the helpers that the function calls (helper.go), and in the other hot
//     functions. So moving code, and extracting or inlining a helper, add nothing. Nor does calling a
//     method directly that was behind an interface (devirtualise.go).
//  3. It pairs what is left with the costs that were rewritten to it (rewrite.go).
//  4. Whatever has no partner then is new. It is reported if it is likely to be paid (report.go, odds.go).
//
// Parameters are compared by themselves (parameter.go).
//
// The earlier costs come from a revision, or from a baseline (entry.go).
package guard

import (
	"cmp"
	"maps"
	"slices"
)

// Compare returns the differences between two versions of a package, by function name.
func Compare(pkgPath string, before, now []Cost) (diffs []Diff) {
	c := &comparison{pkgPath, newVersion(before), newVersion(now)}
	c.before.other, c.now.other = c.now, c.before
	c.now.isToday = true
	var functions []*function
	for _, name := range c.hotFunctions() {
		if !c.before.expanded[name] && !c.now.expanded[name] {
			functions = append(functions, c.start(name))
		}
	}
	slices.SortFunc(functions, func(a, b *function) int { return cmp.Compare(a.name, b.name) })
	pairMoved(functions)
	for _, f := range functions {
		f.gone = slices.Clone(f.before)
		f.pairDevirtualised()
		c.pairThroughHelpers(f)
		c.pairRewritten(f)
		if diff := c.diff(f); !diff.IsEmpty() {
			diffs = append(diffs, diff)
		}
	}
	return c.withEscapes(diffs)
}

type comparison struct {
	pkgPath     string
	before, now *version
}

// A version is the costs of a package, by function.
type version struct {
	costs, cold map[string][]Cost
	parameters  map[string][]Cost
	hot         map[string]bool
	expanded    map[string]bool // the helpers whose costs count as their callers'
	other       *version
	isToday     bool
}

func newVersion(costs []Cost) *version {
	v := &version{
		costs: map[string][]Cost{}, cold: map[string][]Cost{}, parameters: map[string][]Cost{},
		hot: map[string]bool{}, expanded: map[string]bool{},
	}
	for _, c := range costs {
		if c.Class == parameter {
			v.parameters[c.Func] = append(v.parameters[c.Func], c)
			continue
		}
		if c.Cold {
			v.cold[c.Func] = append(v.cold[c.Func], c)
		} else {
			v.costs[c.Func] = append(v.costs[c.Func], c)
		}
		if c.Hot {
			v.hot[c.Func] = true
		}
	}
	return v
}

func (v *version) sites(fn string) (sum int64) {
	for _, c := range v.costs[fn] {
		sum = min(sum+c.Sites, maxSites)
	}
	return sum
}

// isOnlyHere reports whether v has costs for a function, and the other version has none.
func (v *version) isOnlyHere(fn string) bool { return v.costs[fn] != nil && v.other.costs[fn] == nil }

// hotFunctions returns the functions to compare, with callers before the helpers that they may expand.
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

// A function is the comparison of one hot function.
type function struct {
	name string
	unpaired
	today []*item // all its costs of today, paired or not
	gone  []*item // its earlier costs that it no longer has in the same form
}

// start pairs the costs of one function, and then those of the helpers that only one version has.
func (c *comparison) start(name string) *function {
	f := &function{name: name, today: itemsOf(c.now.costs[name])}
	f.unpaired = unpaired{itemsOf(c.before.costs[name]), slices.Clone(f.today)}
	f.pairAlike()
	f.unpaired = unpaired{c.before.expandNew(f.before, nil), c.now.expandNew(f.now, nil)}
	for _, it := range f.now {
		if it.via != nil {
			f.today = append(f.today, it)
		}
	}
	f.pairAlike()
	return f
}

// pairMoved pairs code that has moved from one hot function to another.
func pairMoved(functions []*function) {
	var all unpaired
	for _, f := range functions {
		own := f.withoutChanged()
		all.before, all.now = append(all.before, own.before...), append(all.now, own.now...)
	}
	all.pairAlike()
	for _, f := range functions {
		f.dropPaired()
	}
}
