package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Change says how a cost is new. A message starts with it.
type Change string

const (
	newAllocation Change = "new allocation"
	newCost       Change = "new cost"
	newEscape     Change = "new escape"
	lostCapacity  Change = "lost its capacity"
	intoLoop      Change = "moved into a loop"
	intoLiteral   Change = "moved into the returned func"
	unskipped     Change = "no longer skipped"
	lostBypass    Change = "skipped less often"

	// Grown is for a call that is not new, but whose callee has more sites.
	Grown Change = "the callee allocates more"
	// Unpooled is for a call whose result used to be put into a pool.
	Unpooled Change = "lost its Put"
)

// worsening says how a cost has become worse, or is empty if it has not.
func worsening(before, now *item) Change {
	if change := lessRoom(before, now); change != "" {
		return change
	}
	switch {
	case before.Class == put:
		return ""
	case before.Sites == 0 && now.Sites > 0:
		return newAllocation
	case now.isInCallback() && now.Func != before.Func: // the loops and tests around its calls are unknown
	case now.mayEndLoop && before.Branch && before.Loops+1 == now.Loops: // an exit of the loop was extracted
	case before.Loops < now.Loops:
		return intoLoop
	case before.Stage > 0 && before.Stage < now.Stage && before.payer == now.payer:
		return intoLiteral
	case joins(before, now), bypassFails(before, now):
	case before.frequency() < now.frequency() && !before.Bypass.EndLoop: // as when a break becomes the loop's condition
		return unskipped
	case hasLostBypass(before, now):
		return lostBypass
	}
	return larger(before, now)
}

// lessRoom says how the buffer that a cost fills has less capacity than it had, or is empty.
func lessRoom(before, now *item) Change {
	was, is := before.Buffer, now.Buffer
	switch {
	case now.Class == call && is.Owner == finding.NoBuffer:
		return ""
	case now.Class == call && was.Owner == finding.NoBuffer && is.Owner != finding.Own:
		return "" // an earlier release's entry, which may be of another operand
	case before.isMap() && was.Room.IsConstant() && was.Room.Fixed <= mapGroup:
		return "" // any map starts with that much
	case before.Reserved && !now.Reserved:
		return lostCapacity
	case was.Room == finding.Amount{}, is.Owner != finding.Own:
		return ""
	case is.Room == finding.Amount{} && !now.Reserved:
		return lostCapacity
	case is.Fits, !areComparable(before, now, was.Room, is.Room):
		return ""
	}
	// A capacity may shrink by as much as is no longer written.
	lessFixed := is.Room.Fixed < was.Room.Fixed && is.Room.Fixed-is.Filled < was.Room.Fixed-was.Filled
	isRoundedUp := now.isMap() && was.Room.Fixed-is.Room.Fixed < mapGroup
	if lessFixed && is.Room.Scale == was.Room.Scale && !isRoundedUp {
		return Change(fmt.Sprintf("its capacity shrank from %s to %s", was.Room, is.Room))
	}
	return ""
}

// isInCallback reports whether a func literal holds c that its function does not return.
func (c *Cost) isInCallback() bool { return c.InLiteral && c.Stage < 2 }

// mapGroup is the number of entries for which a map makes room at a time, at the least.
const mapGroup = 8

func (c *Cost) isMap() bool { return strings.HasPrefix(c.product(), "map[") }

// areComparable reports whether two amounts can be compared. Across functions they cannot, since a
// parameter may stand for any amount.
func areComparable(before, now *item, was, is finding.Amount) bool {
	known := func(a finding.Amount) bool { return a != finding.Amount{} && !a.Opaque }
	return before.Func == now.Func && known(was) && known(is)
}

const (
	growthFactor = 2    // by which an allocation must grow to be reported
	leastGrowth  = 64   // bytes; less is cheap next to the allocation itself
	largeSize    = 1024 // bytes, from which a fixed size counts as more than one that followed the input
)

// larger says how much larger an allocation has become, or is empty.
func larger(before, now *item) Change {
	was, is := before.Size, now.Size
	var grown bool
	switch {
	case before.Func != now.Func, was == finding.Amount{}:
	case !was.IsConstant() && is.IsConstant():
		if is.Fixed >= largeSize && is.Fixed >= growthFactor*was.Fixed {
			return Change(fmt.Sprintf("now %d B whatever the input", is.Fixed))
		}
	case !areComparable(before, now, was, is):
	case was.Scale == is.Scale:
		grown = is.Fixed >= growthFactor*was.Fixed && is.Fixed-was.Fixed >= leastGrowth && was.Scale == 0
	case was.Scale > 0:
		grown = is.Scale >= growthFactor*was.Scale && is.Fixed >= was.Fixed
	}
	if grown {
		return Change(fmt.Sprintf("grew from %s B to %s B", was, is))
	}
	return ""
}

// hasLostBypass reports whether a path round an allocation is gone, as when a fast path is deleted.
// Rewriting a condition leaves the tests as many, or adds a new one. Reordering branches leaves as
// many apart from the site.
func hasLostBypass(before, now *item) bool {
	switch {
	case now.Minor, now.payer != before.payer, now.Bypass.Apart >= before.Bypass.Apart:
		return false
	case hasLeftLoop(before, now):
		return false
	}
	was, is := before.tests(), now.tests()
	return len(is) < len(was) && len(without(is, was)) == 0
}

// bypassFails reports whether all tests round a cost are still there, though some may now lead to a failure.
//
//	if len(s) == 0 { return nil, nil }    if len(s) == 0 { return nil, errEmpty }
func bypassFails(before, now *item) bool {
	lost := without(before.tests(), now.tests())
	return len(lost) > 0 && now.Bypass.Apart == before.Bypass.Apart && len(without(lost, splitTests(now.Bypass.Failing))) == 0
}

// hasLeftLoop reports whether a cost has left a loop of its function, as when the body becomes a callback.
// Its tests may have stayed with the loop.
func hasLeftLoop(before, now *item) bool {
	wasRepeated := before.Buffer.Owner == finding.NoBuffer // a buffer is given its room once, even in a loop
	return wasRepeated && before.via == nil && now.Loops < before.Loops
}

// without returns words less one for each of others.
func without(words, others []string) []string {
	words = slices.Clone(words)
	for _, other := range others {
		if i := slices.Index(words, other); i >= 0 {
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}
