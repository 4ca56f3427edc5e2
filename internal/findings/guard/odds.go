package guard

import (
	"cmp"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// isImprobable reports whether it takes two chances for a call of the hot function to pay it. Heat says that
// the function runs, but not which of its branches do. So one chance is left to a branch, or to an
// allocation that is unlikely, and a second is too many.
func (it *item) isImprobable() bool {
	switch {
	case it.isUnlikely() && it.inner == nil: // what an expanded call leads to has been looked at
		return it.branches() > 0 || it.ownTests > 0
	case it.outlivesCall() && it.ownTests > 0: // such a buffer is seldom full
		return true
	}
	call := it.newCall()
	if call != nil && call.Result != "" { // one of the callee's branches is bound to make that
		return it.branches() > 2
	}
	return call != nil && it.branches() > 1
}

// isUnlikely reports whether it takes a chance for it to allocate when it runs.
func (it *item) isUnlikely() bool {
	mayBeCached := it.Origin == dependency && !it.Sure // behind an early return, where we cannot look
	return it.Odds != finding.Likely || it.isMeasured() && (mayBeCached || it.Origin == own && it.Usual == 0)
}

// isMeasured reports whether a measurement has made its payer hot. A mark leaves more in doubt, and so hides less.
func (it *item) isMeasured() bool { return cmp.Or(it.via, it).Measured }

// callsMeasuredCode reports whether a measurement has seen its callee, and has made that hot if it matters.
func (it *item) callsMeasuredCode() bool { return it.Origin == own && it.isMeasured() }

// branches counts the functions, from the last hot one on, in which it lies in a branch.
func (it *item) branches() int {
	const manyExits = 3 // after which the rest of a function is for special input
	if it.Bypass.Nested || it.ownTests >= manyExits {
		return it.nestedCalls + 1
	}
	return it.nestedCalls
}

// newCall returns the first call on the way to it whose callee has taken over none of the hot function's code, or nil.
// Deeper down, a large callee has some like cost by chance.
func (it *item) newCall() (first *item) {
	for call := it.caller; call != nil; call = call.caller {
		if !slices.ContainsFunc(call.inner, (*item).isPaired) {
			first = call
		}
	}
	return first
}

// repeatsOldChance reports whether it comes of one more call of a function that makes no result and
// seldom allocates, such as a parser's next. The first such call has told all that is known.
func (f *function) repeatsOldChance(it *item) bool {
	it = cmp.Or(it.via, it)
	return it.Class == call && it.Result == "" && it.isUnlikely() && slices.ContainsFunc(f.today, func(other *item) bool {
		return other.partner != nil && other.partner.isLike(it) && other.partner.Loops >= it.Loops
	})
}

// addsToOldGrowth reports whether it fills a buffer that grew before too, and so allocates next to nothing.
func (f *function) addsToOldGrowth(it, replaced *item) bool {
	switch {
	case it.Grows == "", it.Reserves, it.temporaries() > 0:
		return false
	case it.Buffer.Owner == finding.Own: // which starts empty each time
	case it.HotCallee, replaced != nil && replaced.Loops == it.Loops:
		return true
	}
	grewIt := func(old *item) bool {
		if old == it || old.partner == nil || old.Grows != it.Grows {
			return false
		}
		wasSkippedToo := replaced != nil && len(old.partner.tests()) > len(it.tests())
		return old.partner.Loops >= it.Loops && !wasSkippedToo
	}
	// A buffer that outlives the call keeps its room, in whatever way the function used to fill it.
	grewOther := func(old *item) bool { return old.outlivesCall() && it.outlivesCall() && old.Loops >= it.Loops }
	return slices.ContainsFunc(f.today, grewIt) || slices.ContainsFunc(f.gone, grewOther)
}
