package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/findings/finding"
)

// workOf says which work a check's remedy saves, or a rule's where that differs. Other work on the
// same line is not the finding's doing.
var workOf = map[string]work{
	"escape":         allocating,
	"escape/closure": allocating | inInlined, // an inlined callee may create it
	"escape/call":    inCallee | inInlined,
	"boxing":         boxing | allocating, // large values are boxed with a plain allocation
	"format/write":   boxing | allocating | concatenating | converting | inLibrary,
	"format":         boxing | allocating | converting | inLibrary,
	"format/concat":  concatenating,
	"prealloc":       growing | mapping,
	"convert":        converting,
	"hoist":          allocating | mapping | converting | inInlined | inLibrary,
	"hoist/table":    allocating | mapping | copying | executing,
	"calls":          allocating | boxing | inLibrary,
	"layout":         allocating | growing,
	"noalloc":        anyAllocation | inInlined | inCallee | inLibrary,
	"copies":         executing | copying,
	"dispatch":       executing | entering,
}

// fewestSamples is the least that tells CPU time from chance. In a profile of one second, every
// line that a sample happens to hit has a share of 1%.
const fewestSamples = 3

// Measure returns what the profiles show of f's cost.
func (s *Set) Measure(f *finding.Finding) finding.Measure {
	saves := cmp.Or(workOf[string(f.Rule)], workOf[f.Rule.Check()])
	var sum values
	sites := map[*line]values{}
	for l := range s.paying(f) {
		for c, v := range l.charges {
			ownCall := c.callee == nil || mentions(f, c.callee)
			if c.work&saves != 0 && ownCall && fitsSize(f, c.size) {
				sum.add(*v)
				site := sites[c.site]
				site.add(*v)
				sites[c.site] = site
			}
		}
	}
	if f.Rule.Matches("layout") { // a smaller struct is allocated just as often
		sum = values{space: sum[space]}
	}
	if sum[cpuTime] < fewestSamples*s.tick {
		sum[cpuTime] = 0
	}
	m := sum.measure(s.total)
	if f.Rule == "escape/call" && len(sites) > 1 {
		m.Limit(s.least(sites))
	}
	return m
}

// least returns the smallest share among the lines of a callee that allocate. A finding at the call
// is about one of them, and knows no positions there to say which.
func (s *Set) least(sites map[*line]values) float64 {
	least := 1.0
	for _, v := range sites {
		least = min(least, v.measure(s.total).Share)
	}
	return least
}

// paying returns the lines that pay f's cost.
func (s *Set) paying(f *finding.Finding) map[*line]bool {
	at, lines := regionOf(f), map[*line]bool{}
	for l := range s.lines(at) {
		lines[l] = true
	}
	for _, span := range f.Also {
		for l := range s.lines(at.beside(span)) {
			lines[l] = true
		}
	}
	if f.Rule == "copies/param" || f.Rule == "copies/receiver" { // the callers make the copy
		for fn := range s.functions(at) {
			if fn.literal == "" {
				for _, l := range fn.callers {
					lines[l] = true
				}
			}
		}
	}
	return lines
}

func regionOf(f *finding.Finding) region {
	at := region{f.Func, f.Span.File, f.Span.Start.Line, f.Span.End.Line, f.Rule == "escape/closure"}
	at.fn.Name = cmp.Or(at.fn.Name, globalName)
	return at
}

// fitsSize reports whether objects of a size can be those that f speaks of, and not others from
// the same line. It allows for size classes, and for a type that has changed since the profile.
func fitsSize(f *finding.Finding, size int64) bool {
	knowsSize := f.Price.Bytes > 0 && (f.Rule == "escape/variable" || f.Rule.Matches("boxing"))
	if size == 0 || !knowsSize {
		return true
	}
	return size <= 2*f.Price.Bytes+16 && (f.Price.Allocs > 1 || 2*size >= f.Price.Bytes)
}

// measure words v's shares of total, the largest first. Objects stand for bytes too, unless the
// objects are unusually large.
func (v values) measure(total values) finding.Measure {
	shown := []metric{objects, cpuTime}
	if v.share(space, total) > 2*v.share(objects, total) {
		shown[0] = space
	}
	if v.share(shown[1], total) > v.share(shown[0], total) {
		slices.Reverse(shown)
	}
	var parts []string
	for _, m := range shown {
		if share := v.share(m, total); share > 0 {
			parts = append(parts, percent(share)+" of "+m.String())
		}
	}
	return finding.Measure{
		Share: v.share(shown[0], total), Text: strings.Join(parts, ", "),
		Objects: v.share(objects, total), CPU: v.share(cpuTime, total),
	}
}

func percent(share float64) string {
	switch p := share * 100; {
	case p == 0 || p >= 9.95:
		return fmt.Sprintf("%.0f%%", p)
	case p >= 0.05:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", p), ".0") + "%"
	}
	return "under 0.1%"
}

// mentions reports whether f speaks of callee, and not of some other call on its line.
func mentions(f *finding.Finding, callee *function) bool {
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.Contains(strings.FieldsFunc(f.What+" "+f.Subject, notInName), key(callee.name))
}
