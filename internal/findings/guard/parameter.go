package guard

import (
	"cmp"
	"maps"
	"slices"
)

// withEscapes adds to diffs, which are sorted, the parameters of hot functions that have begun to escape.
func (c *comparison) withEscapes(diffs []Diff) []Diff {
	for _, fn := range slices.Sorted(maps.Keys(c.now.parameters)) {
		added := newEscapes(c.before.parameters[fn], c.now.parameters[fn])
		if len(added) == 0 {
			continue
		}
		i, found := slices.BinarySearchFunc(diffs, fn, func(d Diff, fn string) int { return cmp.Compare(d.Func, fn) })
		if !found {
			diffs = slices.Insert(diffs, i, Diff{Package: c.pkgPath, Func: fn})
		}
		diffs[i].Added = append(diffs[i].Added, added...)
	}
	return diffs
}

// newEscapes returns the parameters that escape in place of one of their type that did not. That takes a record
// of the earlier one, so a new parameter stays quiet, and so does a baseline that lists none.
func newEscapes(before, now []Cost) (added []Addition) {
	u := unpaired{itemsOf(before), itemsOf(now)}
	sameFate := func(before, now *item) bool { return before.Escapes == now.Escapes }
	u.pair(sameSubject, sameFate)
	u.pair(alike, sameFate)
	left := slices.Clone(u.now)
	u.pair(sameSubject, always)
	u.pair(alike, always)
	for _, it := range left {
		if it.Hot && it.Escapes && it.isPaired() {
			added = append(added, it.addition(newEscape))
		}
	}
	return added
}
