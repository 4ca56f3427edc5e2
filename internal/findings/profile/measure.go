package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/findings/finding"
)

const (
	// fewestSamples is the least that tells CPU time from chance. In a profile of one second, every
	// line that a sample happens to hit has a share of 1%.
	fewestSamples = 3
	// firmSamples is the least that another run of the same benchmarks is all but sure to confirm.
	firmSamples = 20
)

// Measure returns what the profiles show of f's cost.
func (s *Set) Measure(f *finding.Finding) finding.Measure {
	charged := s.charged(f)
	if len(charged) == 0 {
		return finding.Measure{}
	}
	sum, sites := tally{}, map[*line]tally{}
	var heapSamples, cpuSamples uint64
	for t, site := range charged {
		v := t.values
		if v[CPUTime] > 0 {
			cpuSamples += t.id
		} else {
			heapSamples += t.id
		}
		if f.Rule.Matches("layout") { // a smaller struct is allocated just as often
			v = values{Bytes: v[Bytes] * cmp.Or(ratio(float64(f.Price.Bytes), float64(f.Price.Of)), 1)}
		}
		if f.Rule == "escape/part" || f.Rule == "escape/batch" || f.Rule == "tune/chunk" { // fewer objects hold the same bytes
			v[Bytes] = 0
		}
		if sites[site] == nil {
			sites[site] = tally{}
		}
		sum.add(t.benchmark, v)
		sites[site].add(t.benchmark, v)
	}
	m := s.measure(sum, f.Func.Package)
	m.Samples = cmp.Or(heapSamples, cpuSamples) // a heap profile tells less apart than a CPU profile
	if instances := s.instances(f); instances != "" && m.Text != "" {
		m.Text += ", as " + instances
	}
	if f.Rule == "escape/call" && len(sites) > 1 {
		// The finding is about one of the callee's lines, and knows no positions there to say which.
		for _, site := range sites {
			m.Limit(s.measure(site, f.Func.Package).Share)
		}
	}
	return m
}

// Benchmarks returns those that pay f's cost.
func (s *Set) Benchmarks(f *finding.Finding) map[Benchmark]bool {
	paying := map[Benchmark]bool{}
	for t := range s.charged(f) {
		paying[t.benchmark] = true
	}
	return paying
}

// charged returns the samples that are f's doing, each with the line that allocates if that is in
// a callee.
func (s *Set) charged(f *finding.Finding) map[*trace]*line {
	saves := workSavedBy(f)
	charged := map[*trace]*line{}
	for l := range s.paying(f) {
		for c, traces := range l.charges {
			if c.work&saves == 0 || c.callee != nil && !mentions(f, c.callee) {
				continue
			}
			for _, t := range traces {
				if c.callee != nil || fitsSize(f, t.size) {
					charged[t] = c.site
				}
			}
		}
		if saves&outsideModules == 0 {
			continue
		}
		for _, o := range s.owners() {
			for _, t := range o.lines[l] {
				if t.isCausedBy(f) {
					charged[t.trace] = t.stack[0]
				}
			}
		}
	}
	// The lines of Also are in callees, whose other callers the remedy does not help.
	switch at := regionOf(f); f.Rule {
	case "tune/result":
		s.keepPassing(at, 1, charged)
		// The line that makes an object may make its parts too, which the caller would not supply.
		maps.DeleteFunc(charged, func(t *trace, _ *line) bool { return !fitsSize(f, t.size) })
	case "tune/memo":
		at.first, at.last = f.Func.Line, f.Func.EndLine
		s.keepPassing(at, 0, charged)
	}
	return charged
}

// wholeLines lists the rules whose remedy saves all the calls on the lines of Also.
var wholeLines = []finding.Rule{"tune/lazy", "tune/memo", "tune/result"}

// isCausedBy reports whether a library allocated for the call that f is about.
func (t ownedTrace) isCausedBy(f *finding.Finding) bool {
	if library := through[f.Rule]; library != nil {
		return t.passes(library) && !t.passes(sizedText)
	}
	if f.Rule == finding.Regrown && t.callee != nil {
		return t.passes(buffers) && !t.passes(sizedText) || strings.Contains(strings.ToLower(t.callee.name), "append") || t.callee.pkg == "slices"
	}
	if t.callee != nil && slices.Contains(wholeLines, f.Rule) && len(f.Also) > 0 {
		return true
	}
	return t.callee != nil && mentions(f, t.callee)
}

// instances names the instances of a generic function in which f's lines have samples.
func (s *Set) instances(f *finding.Finding) string {
	var names []string
	for l := range s.lines(regionOf(f)) {
		if l.fn.instance != "" && len(l.charges) > 0 {
			generic, _, _ := strings.Cut(strings.Trim(f.Func.Name, "(*"), ".")
			names = append(names, strings.TrimSuffix(generic, ")")+l.fn.instance)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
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
	isClosure := f.Rule == "escape/closure" || f.Rule == "tune/closure" || f.Alloc != nil && f.Alloc.Kind == finding.Closure
	at := region{f.Func, f.Span.File, f.Span.Start.Line, f.Span.End.Line, isClosure}
	at.fn.Name = cmp.Or(at.fn.Name, globalName)
	return at
}

// For these rules and notes, Price.Bytes is the size of an object.
var (
	sizedRules = []string{"boxing", "escape/variable", "escape/literal", "escape/part", "escape/result", "tune/box", "tune/result"}
	fixedSize  = []finding.AllocKind{finding.Object, finding.Variable, finding.Box}
)

// fitsSize reports whether objects of a size can be those that f speaks of, and not others from
// the same line. It allows for size classes, and for a type that has changed since the profile.
func fitsSize(f *finding.Finding, size int64) bool {
	if f.Alloc != nil && f.Alloc.Kind == finding.MapGrowth {
		return size == 0 || size > 16 // a box that is stored may be so small, but no group of eight entries
	}
	oneObject := slices.ContainsFunc(sizedRules, f.Rule.Matches) || f.Alloc != nil && slices.Contains(fixedSize, f.Alloc.Kind)
	if size == 0 || f.Price.Bytes == 0 || !oneObject {
		return true
	}
	return size <= 2*f.Price.Bytes+16 && (f.Price.Allocs > 1 || 2*size >= f.Price.Bytes)
}

// measure words the shares of a cost in package pkg, the largest first. Objects stand for bytes
// too, unless the objects are unusually large.
func (s *Set) measure(cost tally, pkg string) finding.Measure {
	var shares values
	for m := range metrics {
		shares[m] = cost.share(m, s.total)
	}
	if cost.sum(CPUTime) < fewestSamples*s.tick {
		shares[CPUTime] = 0
	}
	shown := []Metric{Objects, CPUTime}
	if shares[Bytes] > 2*shares[Objects] {
		shown[0] = Bytes
	}
	if shares[shown[1]] > shares[shown[0]] {
		slices.Reverse(shown)
	}
	var parts []string
	for _, m := range shown {
		if shares[m] > 0 {
			parts = append(parts, percent(shares[m])+" of "+m.String())
		}
	}
	if b, _ := cost.peak(Objects, s.total); b != (Benchmark{}) {
		parts = append(parts, fmt.Sprintf("%s of %s allocs/op in %s", Count(cost[b][Objects]/Operations), Count(s.total[b][Objects]/Operations), b.RelativeTo(pkg)))
	}
	m := finding.Measure{Share: shares[shown[0]], Text: strings.Join(parts, ", "), Objects: shares[Objects], CPU: shares[CPUTime]}
	m.Hot, m.Faint = s.judge(cost)
	return m
}

// judge reports whether a cost is hot in any benchmark, and whether only a few CPU samples of
// benchmarks say so.
func (s *Set) judge(cost tally) (hot, faint bool) {
	for b, v := range cost {
		for m, amount := range v {
			if amount == 0 || ratio(amount, s.base()[b][m]) < s.Min {
				continue
			}
			switch {
			case Metric(m) != CPUTime, amount >= firmSamples*s.tick:
				return true, false
			case amount < fewestSamples*s.tick:
			case b == Benchmark{}: // a file gives the same answer every time
				return true, false
			default:
				hot = true
			}
		}
	}
	return hot, hot
}

// mentions reports whether f speaks of callee, and not of some other call on its line.
func mentions(f *finding.Finding, callee *function) bool {
	if f.Alloc != nil && f.Alloc.Callee.Name == "" && f.Alloc.Kind == finding.UnknownCall {
		return true // a func value may be anything
	}
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.Contains(strings.FieldsFunc(f.What+" "+f.Subject, notInName), key(callee.name))
}
