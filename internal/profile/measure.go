package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/finding"
)

// workOf says which work a check's remedy saves, or a rule's where that differs. Other work on the
// same line is not the finding's doing.
var workOf = map[string]work{
	"escape":        allocating | inInlined,
	"escape/call":   inCallee | inInlined,
	"boxing":        boxing | allocating | inInlined, // large values are boxed with a plain allocation
	"format":        boxing | allocating | converting | inLibrary,
	"format/concat": concatenating,
	"prealloc":      growing | mapping,
	"convert":       converting,
	"hoist":         allocating | mapping | converting | inInlined | inLibrary,
	"calls":         allocating | boxing | inLibrary,
	"layout":        allocating | growing,
	"noalloc":       anyAllocation | inInlined | inCallee | inLibrary,
	"copies":        executing | copying,
	"dispatch":      executing | entering,
}

// Measure returns what the profiles show of f's cost.
func (s *Set) Measure(f *finding.Finding) finding.Measure {
	saves := cmp.Or(workOf[string(f.Rule)], workOf[f.Rule.Check()])
	var sum values
	for _, at := range placesOf(f) {
		for c, v := range s.charges(at) {
			if c.work&saves != 0 && (c.callee == nil || mentions(f, c.callee)) {
				sum.add(v)
			}
		}
	}
	if saves&(anyAllocation|inCallee) == 0 {
		sum[objects], sum[space] = 0, 0
	}
	return sum.measure(s.total)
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

// placesOf returns the lines that pay f's cost.
func placesOf(f *finding.Finding) []place {
	at := place{f.Func, f.Span.File, f.Span.Start.Line, f.Span.End.Line}
	if f.Rule == "escape/closure" {
		at.last = at.first // the other lines are its body
	}
	at.fn.Name = cmp.Or(at.fn.Name, initName)
	return []place{at}
}

// mentions reports whether f speaks of callee, and not of some other call on its line.
func mentions(f *finding.Finding, callee *function) bool {
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.Contains(strings.FieldsFunc(f.What+" "+f.Subject, notInName), key(callee.name))
}
