package model

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
)

const (
	chainLimit = 6       // how many calls a summary keeps of the way to an allocation
	sitesLimit = 1 << 53 // chains of calls multiply, so their count stops here
)

// AddSites adds two counts of allocations.
func AddSites(a, b int64) int64 { return min(a+b, sitesLimit) }

// MoreTelling reports whether a stands better than b for what a call allocates: it is on a more
// normal path, or else it is more certain.
func MoreTelling(a, b *flow.Alloc) bool {
	return cmp.Or(cmp.Compare(rarity(a), rarity(b)), cmp.Compare(doubt(a), doubt(b))) < 0
}

func rarity(a *flow.Alloc) int {
	if a.Cold {
		return 2*int(a.Ending) + 1
	}
	return 2 * int(a.Ending)
}

func doubt(a *flow.Alloc) int {
	switch {
	case a.Sure && a.Always:
		return 0
	case a.Sure:
		return 1
	case a.Condition.Known():
		return 2
	}
	return 3
}

// summarizeGroup sums up what solved functions allocate, which may call each other.
func (m *Model) summarizeGroup(group []*Function) {
	if len(group) == 1 {
		f := group[0]
		n, changed := f.summarize()
		for changed && f.callsItself() {
			n, changed = f.summarize()
		}
		f.summary.Sites, f.summary.Usual, f.summary.Temporary = n.sites, n.usual, n.hasTemporary()
		return
	}
	callers := map[*flow.Func][]*Function{}
	for _, f := range group {
		for callee := range f.Graph.Needs() {
			callers[callee] = append(callers[callee], f)
		}
	}
	// An allocation spreads from callee to caller. Meanwhile the members count for nothing in one another.
	counts, settled := map[*Function]count{}, map[*Function]bool{}
	for todo := slices.Clone(group); len(todo) > 0; todo = todo[1:] {
		if f := todo[0]; !settled[f] {
			var changed bool
			settled[f] = true
			if counts[f], changed = f.summarize(); changed {
				for _, caller := range callers[&f.summary] {
					settled[caller], todo = false, append(todo, caller)
				}
			}
		}
	}
	var total int64
	for _, n := range counts {
		total = AddSites(total, n.sites)
	}
	for _, f := range group {
		if first := f.summary.First; first != nil && !first.Cold {
			f.summary.Sites, f.summary.Usual, f.summary.Temporary = total, counts[f].usual, counts[f].hasTemporary()
		}
	}
}

func (f *Function) callsItself() bool {
	for callee := range f.Graph.Needs() {
		if callee == &f.summary {
			return true
		}
	}
	return false
}

// A count gathers Sites, Usual and Temporary of a flow.Func.
type count struct {
	sites, usual int64

	firstMade, lastGrown token.Pos // the ends of a usual site and of an append
	calleeHasTemporary   bool
}

// addUnbranched counts an allocation that is in no branch.
func (n *count) addUnbranched(a *Allocation) {
	n.usual = AddSites(n.usual, a.Usual)
	telling := &a.Alloc
	if a.Callee != nil && a.Callee.First != nil {
		telling = a.Callee.First
	}
	// The usual sites of a callee that appends may run in place of that, as in strconv, so it speaks for itself.
	switch end := a.Node.End(); {
	case a.Sites == 0:
	case telling.Kind == flow.Growth:
		n.lastGrown = max(n.lastGrown, end)
		n.calleeHasTemporary = n.calleeHasTemporary || a.Callee != nil && a.Callee.Temporary
	case a.Usual > 0:
		n.firstMade = min(cmp.Or(n.firstMade, end), end)
	}
}

func (n count) hasTemporary() bool {
	return n.calleeHasTemporary || n.firstMade.IsValid() && n.firstMade < n.lastGrown
}

// summarize sums up the inventory of f, as far as its callees are known. It returns the count of
// sites, and whether callers have something new to learn.
func (f *Function) summarize() (n count, changed bool) {
	defer f.loaded.Enter(f.model.pass.TypesInfo)()
	s := &f.summary
	f.Graph.NoteCallbacks()
	var first Allocation
	for a := range f.Inventory() {
		switch {
		case a.Later || a.Ending == flow.Exits:
		case a.Param != 0:
			changed = f.noteCallback(a) || changed
		case a.Generic != 0:
			changed = f.noteBox(a) || changed
		default:
			if a.Branches == 0 {
				n.addUnbranched(&a)
			}
			if n.sites = AddSites(n.sites, a.Sites); first.Node == nil || MoreTelling(&a.Alloc, &first.Alloc) {
				first = a
			}
		}
	}
	// A chain that goes round a cycle says no more, unless it is on a more normal path.
	if first.Node != nil && (s.First == nil || rarity(&first.Alloc) < rarity(s.First)) {
		s.First, f.first, changed = f.export(first), new(first), true
	}
	if s.Workspace && s.Overhead == nil {
		for a := range f.Overheads() {
			if a.Always {
				s.Overhead = f.export(a)
				break
			}
		}
	}
	return n, changed
}

// noteCallback notes the call of a parameter, and reports whether that is news.
func (f *Function) noteCallback(a Allocation) bool {
	s, bit := &f.summary, uint64(1)<<(a.Param-1)
	all, warm := s.Callbacks, s.WarmCallbacks
	if s.Callbacks |= bit; !a.Cold {
		s.WarmCallbacks |= bit
	}
	return s.Callbacks != all || s.WarmCallbacks != warm
}

// noteBox notes the box of a type parameter, and reports whether that is news.
func (f *Function) noteBox(a Allocation) bool {
	s := &f.summary
	switch i := slices.IndexFunc(s.Boxes, func(box flow.Alloc) bool { return box.Generic == a.Generic }); {
	case i < 0:
		s.Boxes = append(s.Boxes, *f.export(a))
	case rarity(&a.Alloc) < rarity(&s.Boxes[i]):
		s.Boxes[i] = *f.export(a)
	default:
		return false
	}
	return true
}

// First returns the allocation that stands for all of f in its callers, or nil.
func (f *Function) First() *Allocation { return f.first }

// export describes an allocation to callers.
func (f *Function) export(a Allocation) *flow.Alloc {
	alloc := a.Alloc
	if a.Site != nil {
		alloc.Label = f.model.Label(a.Site)
	}
	// A branch may be one that a caller's arguments never take.
	if !alloc.Always && alloc.Sure {
		alloc.Sure, alloc.Condition = false, flow.Branch
	}
	alloc.Chain, alloc.Optional, alloc.Branches = alloc.Chain[:min(len(alloc.Chain), chainLimit)], false, 0
	return &alloc
}
