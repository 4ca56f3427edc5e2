package guard

import (
	"cmp"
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
func (c *comparison) diff(a *account) Diff {
	d := Diff{Package: c.pkgPath, Func: a.fn, Added: c.grownCallees(a)}
	d.Added = append(d.Added, c.additions(a)...)
	d.Added = append(d.Added, a.lostPuts()...)
	for _, it := range a.before {
		if it.partner == nil && !it.Reserved && it.Sites > 0 {
			d.Removed = append(d.Removed, it.Cost)
		}
	}
	return d
}

// grownCallees returns the calls that both versions make, and that are to be reported for their callee's new sites.
func (c *comparison) grownCallees(a *account) (grown []Addition) {
	for _, it := range a.today {
		switch helper, isHelper := it.helper(); {
		case !it.Hot, it.Class != call, it.partner == nil, it.Sites <= it.partner.Sites:
		case it.partner.Weighed && it.Firm <= it.partner.Firm: // its new sites only fill buffers
		case it.HotCallee, isHelper && c.now.hot[helper]: // it reports the very site
		case it.Branch && (isHelper || it.Measured && c.isNear(it.Target)): // it would be hot itself if this branch ran often
		case c.isStandard(it.Target): // which changes with the toolchain, and with no edit
		default:
			grown = append(grown, it.addition(Grown))
		}
	}
	return grown
}

// lostPuts returns the calls whose results went back to a pool, if a Put has gone and not just moved.
func (a *account) lostPuts() (lost []Addition) {
	if !slices.ContainsFunc(a.before, func(it *item) bool { return it.Class == put }) {
		return nil
	}
	for _, it := range a.today {
		if it.Hot && it.partner != nil && it.partner.Lent && !it.Lent {
			lost = append(lost, it.addition(Unpooled))
		}
	}
	return lost
}

// additions returns today's unpaired costs that are worth a report, each site and each buffer once.
func (c *comparison) additions(a *account) (added []Addition) {
	sites, buffers := map[int]bool{}, map[string]bool{}
	for _, it := range a.now {
		change := c.changeOf(a, it)
		if change == "" {
			continue
		}
		addition := it.addition(change)
		if it.via != nil && !it.via.anyPaired() && !c.now.hot[it.Func] {
			addition.Cost = it.via.Cost // all of the helper is new, so its call says it once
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
func (c *comparison) changeOf(a *account, it *item) Change {
	if !it.Hot {
		return ""
	}
	before := a.replacedBy(it)
	if before != nil {
		before.partner, it.partner = it, before
	}
	switch {
	case before != nil && lessRoom(before, it) != "":
		return lessRoom(before, it)
	case it.Slight, a.isAmortised(it, before), c.beganInHotHelper(it):
		return ""
	case before != nil:
		return worsening(before, it)
	case it.Sites == 0:
		return newCost
	}
	return newAllocation
}

// replacedBy returns the earlier cost of which it is a worse version, or nil.
func (a *account) replacedBy(it *item) *item {
	var better []*item
	for _, before := range a.before {
		isAlike := before.Class == it.Class && before.Target == it.Target
		if isAlike && before.partner == nil && !noWorse(before, it) {
			better = append(better, before)
		}
	}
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

// isAmortised reports whether it only adds to growth that was there before, and so allocates next to nothing.
func (a *account) isAmortised(it, replaced *item) bool {
	switch {
	case it.Grows == "", it.Reserves:
		return false
	case it.Buffer.Owner == finding.Own: // which starts empty each time
	case it.HotCallee, replaced != nil && replaced.Loops == it.Loops:
		return true
	}
	grewIt := func(old *item) bool {
		if old == it || old.partner == nil || old.Grows != it.Grows {
			return false
		}
		wasSkippedToo := replaced != nil && len(testsOf(old.partner)) > len(testsOf(it))
		return old.partner.Loops >= it.Loops && !wasSkippedToo
	}
	// A buffer that outlives the call keeps its room, in whatever way the function used to fill it.
	grewOther := func(old *item) bool { return old.isBorrowed() && it.isBorrowed() && old.Loops >= it.Loops }
	return slices.ContainsFunc(a.today, grewIt) || slices.ContainsFunc(a.gone, grewOther)
}

// beganInHotHelper reports whether it calls a function that allocated nothing before, and that
// reports the very site itself.
func (c *comparison) beganInHotHelper(it *item) bool {
	helper, ok := it.helper()
	if !ok || !c.now.hot[helper] || it.Buffer.Owner == finding.Own {
		return false
	}
	return !slices.ContainsFunc(c.before.costs[helper], func(before Cost) bool { return before.Sites > 0 })
}
