package guard

import (
	"cmp"
	"math"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Diff lists what one hot function has gained and lost.
type Diff struct {
	Package, Func string
	Added         []Addition
	Removed       []Cost
}

// IsEmpty reports whether the function has the costs that it had.
func (d Diff) IsEmpty() bool { return len(d.Added)+len(d.Removed) == 0 }

// An Addition is a cost of today that the earlier version did not have.
type Addition struct {
	Cost
	Change Change
	Source int // the index of the finding whose heat makes it matter: its own, or that of a call
}

func (it *item) addition(change Change) Addition {
	return Addition{it.Cost, change, cmp.Or(it.via, it).Index}
}

// diff says what the unpaired items of a function mean.
func (c *comparison) diff(f *function) Diff {
	d := Diff{Package: c.pkgPath, Func: f.name, Added: slices.Concat(c.grownCallees(f), c.additions(f), f.lostPuts())}
	for _, it := range f.before {
		if it.partner == nil && !it.Reserved && it.Sites > 0 {
			d.Removed = append(d.Removed, it.Cost)
		}
	}
	return d
}

// grownCallees returns the calls that both versions make, and that are to be reported for their callee's new sites.
func (c *comparison) grownCallees(f *function) (grown []Addition) {
	for _, it := range f.today {
		isAlwaysPaid := it.Sure && it.Bypass.Tests == ""
		switch helper, isHelper := it.helper(); {
		case !it.Hot, it.Class != call, it.partner == nil, !it.isLike(it.partner):
		case it.Sites <= it.partner.Sites: // as when a branch becomes an early return
		case it.Minor, it.Usual <= it.partner.Usual:
		case it.HotCallee, isHelper && c.now.hot[helper]: // it reports the very site
		case isHelper && c.leadsToHotGrowth(helper, map[string]bool{}): // likewise
		case it.callsMeasuredCode() && it.partner.Usual > 0 && !isAlwaysPaid: // it would be hot itself if that path ran often
		case it.Origin == standard: // which changes with the toolchain, and with no edit
		default:
			grown = append(grown, it.addition(Grown))
		}
	}
	return grown
}

// leadsToHotGrowth reports whether the calls of fn lead to a hot function that has more sites than it had.
func (c *comparison) leadsToHotGrowth(fn string, seen map[string]bool) bool {
	if seen[fn] {
		return false
	}
	if seen[fn] = true; c.now.hot[fn] {
		return c.now.sites(fn) > c.before.sites(fn)
	}
	return slices.ContainsFunc(c.now.costs[fn], func(cost Cost) bool {
		helper, ok := cost.helper()
		return ok && c.leadsToHotGrowth(helper, seen)
	})
}

// lostPuts returns the calls whose results went back to a pool, if a Put has gone and not just moved.
func (f *function) lostPuts() (lost []Addition) {
	if !slices.ContainsFunc(f.before, func(it *item) bool { return it.Class == put }) {
		return nil
	}
	for _, it := range f.today {
		if it.Hot && it.partner != nil && it.partner.Recycled && !it.Recycled {
			lost = append(lost, it.addition(Unpooled))
		}
	}
	return lost
}

// additions returns today's unpaired costs that are worth a report, each site and each buffer once.
func (c *comparison) additions(f *function) (added []Addition) {
	sites, buffers := map[int]bool{}, map[string]bool{}
	for _, it := range f.now {
		change := c.changeOf(f, it)
		if change == "" {
			continue
		}
		addition := it.addition(change)
		if call := it.newCall(); call != nil && !c.now.hot[it.Func] {
			addition.Cost = call.Cost // so that the call says it once
		}
		if !sites[addition.Index] && (it.Grows == "" || !buffers[it.Grows]) {
			sites[addition.Index], buffers[it.Grows] = true, true
			added = append(added, addition)
		}
	}
	return added
}

// changeOf says how an unpaired cost is new, or is empty if it is not worth a report. It pairs the
// cost with the better one that it has replaced.
func (c *comparison) changeOf(f *function, it *item) Change {
	isRecursive := it.Target == "."+it.Func // so its sites are the function's own
	if !it.Hot || isRecursive {
		return ""
	}
	before := f.betterVersion(it)
	if before != nil {
		before.partner, it.partner = it, before
	}
	switch {
	case before != nil && lessRoom(before, it) != "":
		return lessRoom(before, it)
	case it.Minor, it.isImprobable(), f.addsToOldGrowth(it, before), before == nil && f.repeatsOldChance(it), c.beganInHotHelper(it):
		return ""
	case before != nil:
		change := worsening(before, it)
		if (change == unskipped || change == lostBypass) && c.isSkippedByCallers(f.name) {
			return ""
		}
		if change == lostBypass && f.bypassAllocated(before, it) {
			return ""
		}
		return change
	case it.Sites == 0:
		return newCost
	}
	return newAllocation
}

// bypassAllocated reports whether an allocation has gone with the tests that a cost has lost. Then these chose
// another case, and no fast path.
func (f *function) bypassAllocated(before, now *item) bool {
	lost := without(before.tests(), now.tests())
	return slices.ContainsFunc(f.withoutChanged().before, func(gone *item) bool {
		return gone.Sites > 0 && !gone.Minor && len(without(lost, gone.tests())) == 0
	})
}

// isSkippedByCallers reports whether the hot calls of a function have gained a test, as when its fast path has moved to them.
func (c *comparison) isSkippedByCallers(fn string) bool {
	fewestTests := func(v *version) int {
		fewest := math.MaxInt
		for caller := range v.hot {
			for _, cost := range v.costs[caller] {
				if helper, ok := cost.helper(); ok && helper == fn && caller != fn {
					fewest = min(fewest, len(cost.tests()))
				}
			}
		}
		return fewest
	}
	is := fewestTests(c.now)
	return is < math.MaxInt && is > fewestTests(c.before)
}

// betterVersion returns the earlier cost of which it is a worse version, or nil.
func (f *function) betterVersion(it *item) *item {
	better := slices.DeleteFunc(slices.Clone(f.before), func(before *item) bool {
		return before.partner != nil || !before.isLike(it) || noWorse(before, it)
	})
	for _, resembles := range []func(*item) bool{
		func(before *item) bool { return before.Context != "" && before.Context == it.Context },
		func(before *item) bool { return before.frequency() == it.frequency() },
		func(*item) bool { return true },
	} {
		if i := slices.IndexFunc(better, resembles); i >= 0 {
			return better[i]
		}
	}
	return nil
}

// beganInHotHelper reports whether it calls a function that allocated nothing before, and that
// reports the very site itself.
func (c *comparison) beganInHotHelper(it *item) bool {
	helper, ok := it.helper()
	if !ok || !c.now.hot[helper] || it.Buffer.Owner == finding.Own {
		return false
	}
	return c.before.sites(helper) == 0 && c.now.sites(helper) > 0
}
