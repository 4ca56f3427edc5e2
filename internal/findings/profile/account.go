package profile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// measuredRule is that of the notes that come from a profile alone.
var measuredRule = finding.Declare("alloc/measured", "an allocation on a hot line of a profile that nothing else stands for")

// An Offer is the most that a report has for a cost.
type Offer uint8

const (
	Nothing Offer = iota
	OnlyNote
	Remedy
	Fix
)

func offerOf(f *finding.Finding) Offer {
	switch {
	case f.Fix != nil:
		return Fix
	case f.Remedy.Text != "":
		return Remedy
	}
	return OnlyNote
}

// An Account divides the profiles by what a report offers for them. Each sample counts once.
type Account struct {
	Metric Metric           // objects, if the profiles have any
	Shares [Fix + 1]float64 // by Offer; they add up to 1

	// These parts of the share with nothing have a reason. The rest is on lines that are not hot.
	Elsewhere float64 // in tests, or outside the modules
	Unnamed   float64 // in code of the modules that the run did not check
	Silenced  float64 // by a directive, a baseline or a setting
	Unknown   float64 // on hot lines whose source shows no cause

	UnnamedPackages []string // those with hot lines, the costliest first

	// Notes are for the hot lines that no finding stands for, by position.
	Notes []finding.Finding
}

// A Report is what a run tells its user.
type Report struct {
	Shown    []*finding.Finding
	Silenced []*finding.Finding // the user has chosen not to see them
	Covers   func(file string) bool
	Wants    func(note *finding.Finding) bool
}

// Account returns the account of a report.
func (s *Set) Account(r Report) Account {
	a := Account{Metric: CPUTime}
	if s.Has(Objects) {
		a.Metric = Objects
	}
	offers, unwanted := map[*trace]Offer{}, map[*trace]bool{}
	for _, f := range r.Shown {
		for t := range s.charged(f) {
			offers[t] = max(offers[t], offerOf(f))
		}
	}
	for _, f := range r.Silenced {
		for t := range s.charged(f) {
			unwanted[t] = true
		}
	}
	inScope, unknown, unnamed := map[*trace]bool{}, map[*trace]bool{}, map[*trace]string{}
	homeOf := s.homeFinder()
	for i, o := range s.owners() {
		for l, traces := range o.lines {
			h := homeOf(l.fn)
			if h.presence != present {
				continue
			}
			if !r.Covers(h.file) {
				for _, t := range traces {
					unnamed[t.trace] = s.importPath(filepath.Dir(h.file))
				}
				continue
			}
			var rest []ownedTrace
			for _, t := range traces {
				if inScope[t.trace] = true; offers[t.trace] == Nothing && !unwanted[t.trace] {
					rest = append(rest, t)
				}
			}
			note, ok := s.note(s.files[i], l, h, rest)
			if !ok {
				continue
			}
			wanted := r.Wants(&note)
			if wanted {
				a.Notes = append(a.Notes, note)
			}
			for _, t := range rest {
				switch {
				case !wanted:
					unwanted[t.trace] = true
				case t.callee == nil:
					unknown[t.trace] = true
				default:
					offers[t.trace] = OnlyNote
				}
			}
		}
	}
	slices.SortFunc(a.Notes, finding.Compare)
	for offer := range a.Shares {
		a.Shares[offer] = s.shareOf(a.Metric, func(t *trace) bool { return offers[t] == Offer(offer) })
	}
	if a.Metric == Objects {
		a.Elsewhere = s.shareOf(Objects, func(t *trace) bool { return offers[t] == Nothing && !inScope[t] && unnamed[t] == "" })
		maps.DeleteFunc(unnamed, func(t *trace, _ string) bool { return offers[t] != Nothing })
		a.Unnamed = s.shareOf(Objects, func(t *trace) bool { return unnamed[t] != "" })
		a.UnnamedPackages = s.hotPackages(unnamed)
		a.Silenced = s.shareOf(Objects, func(t *trace) bool { return offers[t] == Nothing && inScope[t] && unwanted[t] })
		a.Unknown = s.shareOf(Objects, func(t *trace) bool { return unknown[t] })
	}
	return a
}

// hotPackages returns the packages whose samples are hot together, the costliest first.
func (s *Set) hotPackages(packageOf map[*trace]string) []string {
	sums, shares := map[string]tally{}, map[string]float64{}
	for t, pkg := range packageOf {
		if sums[pkg] == nil {
			sums[pkg] = tally{}
		}
		sums[pkg].add(t.benchmark, t.values)
	}
	for pkg, sum := range sums {
		if m := s.measure(sum, pkg); m.Hot {
			shares[pkg] = m.Objects
		}
	}
	return slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
}

func (s *Set) shareOf(m Metric, counts func(*trace) bool) float64 {
	sum := tally{}
	for _, f := range s.files {
		for _, t := range f.traces {
			if t.values[m] > 0 && counts(t) {
				sum.add(t.benchmark, t.values)
			}
		}
	}
	return sum.share(m, s.total)
}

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

// Percentages returns the shares as whole numbers that add up to 100.
func (a Account) Percentages() (whole [Fix + 1]int) {
	sum, rounded := 0.0, 0
	for offer, share := range a.Shares {
		sum += share
		whole[offer] = int(math.Round(100*sum)) - rounded
		rounded += whole[offer]
	}
	return whole
}

func (a Account) String() string {
	p := a.Percentages()
	text := fmt.Sprintf("share of %s with a fix: %d%%; with a remedy: %d%%; with only a note: %d%%; with nothing: %d%%", a.Metric, p[Fix], p[Remedy], p[OnlyNote], p[Nothing])
	if reasons := a.Reasons(); reasons != "" {
		text += " (" + reasons + ")"
	}
	return text
}

// Reasons says where the share with nothing is.
func (a Account) Reasons() string {
	if a.Metric != Objects {
		return ""
	}
	var parts []string
	part := func(share float64, where string) {
		if share >= 0.005 {
			parts = append(parts, Percent(share)+" "+where)
		}
	}
	part(a.Unnamed, "in packages that were not named")
	part(a.Elsewhere, "in tests or outside the module")
	part(a.Silenced, "silenced")
	part(a.Unknown, "of unknown cause")
	part(a.Shares[Nothing]-a.Unnamed-a.Elsewhere-a.Silenced-a.Unknown, "on lines that are not hot")
	return strings.Join(parts, ", ")
}
