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

// A ledger holds what a report does for each sample.
type ledger struct {
	offers   map[*trace]Offer
	silenced map[*trace]bool
	checked  map[*trace]bool   // its line is in a file that the run covers
	unknown  map[*trace]bool   // its line is hot, and shows no cause
	unnamed  map[*trace]string // the package of its line, if the run does not cover that
}

// Account returns the account of a report.
func (s *Set) Account(r Report) Account {
	book := ledger{map[*trace]Offer{}, map[*trace]bool{}, map[*trace]bool{}, map[*trace]bool{}, s.outside(r.Covers)}
	for _, f := range r.Shown {
		for t := range s.charged(f) {
			book.offers[t] = max(book.offers[t], offerOf(f))
		}
	}
	for _, f := range r.Silenced {
		for t := range s.charged(f) {
			book.silenced[t] = true
		}
	}

	a := Account{Metric: CPUTime, Notes: s.noteHotLines(r, book)}
	if s.Has(Objects) {
		a.Metric = Objects
		s.explainNothing(&a, book)
	}
	for offer := range a.Shares {
		a.Shares[offer] = s.shareOf(a.Metric, func(t *trace) bool { return book.offers[t] == Offer(offer) })
	}
	return a
}

// HotOutside returns the packages whose hot lines are in files that a run does not cover, the costliest first.
func (s *Set) HotOutside(covers func(file string) bool) []string {
	return s.hotPackages(s.outside(covers))
}

// outside returns the package of each sample whose line is in the modules, but not covered.
func (s *Set) outside(covers func(file string) bool) map[*trace]string {
	packageOf, homeOf := map[*trace]string{}, s.homeFinder()
	for _, o := range s.owners() {
		for l, traces := range o.lines {
			if h := homeOf(l.fn); h.presence == present && !covers(h.file) {
				for _, t := range traces {
					packageOf[t.trace] = s.importPath(filepath.Dir(h.file))
				}
			}
		}
	}
	return packageOf
}

// noteHotLines enters the samples of the modules' lines in book, and returns a note for each line
// that is hot by those that no finding stands for.
func (s *Set) noteHotLines(r Report, book ledger) (notes []finding.Finding) {
	homeOf := s.homeFinder()
	for i, o := range s.owners() {
		for l, traces := range o.lines {
			h := homeOf(l.fn)
			if h.presence != present || !r.Covers(h.file) {
				continue
			}
			rest := book.enterChecked(traces)
			if note, hot := s.note(s.files[i], l, h, rest); hot {
				wanted := r.Wants(&note)
				if book.enterNote(rest, wanted); wanted {
					notes = append(notes, note)
				}
			}
		}
	}
	slices.SortFunc(notes, finding.Compare)
	return notes
}

// enterChecked returns those of traces that no finding stands for.
func (book ledger) enterChecked(traces []ownedTrace) (rest []ownedTrace) {
	for _, t := range traces {
		if book.checked[t.trace] = true; book.offers[t.trace] == Nothing && !book.silenced[t.trace] {
			rest = append(rest, t)
		}
	}
	return rest
}

func (book ledger) enterNote(traces []ownedTrace, wanted bool) {
	for _, t := range traces {
		switch {
		case !wanted:
			book.silenced[t.trace] = true
		case t.callee == nil:
			book.unknown[t.trace] = true
		default:
			book.offers[t.trace] = OnlyNote
		}
	}
}

// explainNothing divides the objects for which the report offers nothing.
func (s *Set) explainNothing(a *Account, book ledger) {
	offered := func(t *trace) bool { return book.offers[t] != Nothing }
	a.Elsewhere = s.shareOf(Objects, func(t *trace) bool { return !offered(t) && !book.checked[t] && book.unnamed[t] == "" })
	maps.DeleteFunc(book.unnamed, func(t *trace, _ string) bool { return offered(t) })
	a.Unnamed = s.shareOf(Objects, func(t *trace) bool { return book.unnamed[t] != "" })
	a.UnnamedPackages = s.hotPackages(book.unnamed)
	a.Silenced = s.shareOf(Objects, func(t *trace) bool { return !offered(t) && book.checked[t] && book.silenced[t] })
	a.Unknown = s.shareOf(Objects, func(t *trace) bool { return book.unknown[t] })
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
			parts = append(parts, percent(share)+" "+where)
		}
	}
	part(a.Unnamed, "in packages that were not named")
	part(a.Elsewhere, "in tests or outside the module")
	part(a.Silenced, "silenced")
	part(a.Unknown, "of unknown cause")
	part(a.Shares[Nothing]-a.Unnamed-a.Elsewhere-a.Silenced-a.Unknown, "on lines that are not hot")
	return strings.Join(parts, ", ")
}
