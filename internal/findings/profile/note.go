package profile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// measuredRule is that of the notes that come from a profile alone.
var measuredRule = finding.Declare("alloc/measured", "an allocation on a hot line of a profile that nothing else stands for")

// note describes the allocations of a line by what the profile says of them, if they are hot.
func (s *Set) note(f *file, l *line, h home, traces []ownedTrace) (note finding.Finding, ok bool) {
	sum := tally{}
	for _, t := range traces {
		sum.add(t.benchmark, t.values)
	}
	fn := finding.Func{Package: s.importPath(filepath.Dir(h.file)), Name: h.decl.name, Line: h.decl.first, EndLine: h.decl.last}
	note = finding.Finding{Rule: measuredRule, Func: fn, Heat: finding.Heat{Level: finding.Hot, Branch: true}, Measure: s.measure(sum, fn.Package)}
	if !note.Measure.Hot {
		return note, false
	}
	fn.Name = cmp.Or(fn.Name, globalName)
	note.Span = sourceOf(h.file).lineSpan(h.file, l.number+f.shift(l.fn, region{fn: fn, file: h.file}))
	note.Cause = note.Span
	if top := commonest(traces); top.callee == nil {
		note.What, note.Why = "this line allocates", "the profile says so, though the cost model finds no cause here"
		if top.size > 0 {
			note.What = fmt.Sprintf("this line allocates objects of %d B", top.size)
		}
	} else {
		note.What = fmt.Sprintf("the call of %s allocates", top.callee.relativeTo(fn.Package))
		if maker := top.maker(); maker != top.callee {
			note.Why = fmt.Sprintf("it reaches %s", maker.relativeTo(fn.Package))
		}
	}
	return note, true
}

// commonest returns a sample of the pair of callee and maker that allocates the most objects.
func commonest(traces []ownedTrace) ownedTrace {
	sums, samples := map[string]float64{}, map[string]ownedTrace{}
	for _, t := range traces {
		path := fmt.Sprint(t.size)
		if t.callee != nil {
			path = fmt.Sprint(t.callee.symbol, t.maker().symbol)
		}
		sums[path], samples[path] = sums[path]+t.values[Objects], t
	}
	return samples[slices.MaxFunc(slices.Sorted(maps.Keys(sums)), func(a, b string) int { return cmp.Compare(sums[a], sums[b]) })]
}

// maker returns the function whose code asked the runtime for the object.
func (t ownedTrace) maker() *function {
	return t.stack[slices.IndexFunc(t.stack, func(l *line) bool { return !l.fn.runtime })].fn
}

// Correct rewords the note on a call, if the profiles show most of its objects to come from another
// function than the one that the cost model has named.
func (s *Set) Correct(note *finding.Finding) {
	var traces []ownedTrace
	for l := range s.paying(note) {
		for _, o := range s.owners() {
			for _, t := range o.lines[l] {
				if t.isCausedBy(note) {
					traces = append(traces, t)
				}
			}
		}
	}
	if len(traces) == 0 {
		return
	}
	if top := commonest(traces); !mentions(note, top.maker()) {
		note.What = fmt.Sprintf("%s allocates, mostly in %s", top.callee.relativeTo(note.Func.Package), top.maker().relativeTo(note.Func.Package))
		note.Why, note.Related = "", nil
	}
}
