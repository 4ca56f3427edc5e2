package gate

import (
	"iter"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// keepOnePerCause hides a finding if one that knows more of the same cause is shown.
func keepOnePerCause(mode settings.Mode, verdicts []Verdict) {
	for _, v := range covered(mode, shown(verdicts)) {
		v.Hidden = Covered
	}
}

// covered returns those of verdicts that another of them stands for.
func covered(mode settings.Mode, verdicts iter.Seq[*Verdict]) (result []*Verdict) {
	byCause := map[finding.Span][]*Verdict{}
	for v := range verdicts {
		byCause[v.Cause] = append(byCause[v.Cause], v)
	}
	for v := range verdicts {
		coversIt := func(other *Verdict) bool { return covers(mode, &other.Finding, &v.Finding) }
		if v.Change == "" && slices.ContainsFunc(byCause[v.Cause], coversIt) {
			result = append(result, v)
		}
	}
	return result
}

// covers reports whether f hides other, which has the same cause.
func covers(mode settings.Mode, f, other *finding.Finding) bool {
	switch {
	case other.Rule.IsNote():
		return standsFor(f, other)
	case mode == settings.All && !f.Rule.Matches("format"):
		return false // every cost has its line, but format lists the boxes in its own message
	case (f.Fix == nil) != (other.Fix == nil): // a fix outweighs insight
		return f.Fix != nil && (standsFor(f, other) || standsFor(other, f))
	}
	return standsFor(f, other)
}

// Explain returns a verdict on each cost of one package, hidden or not, by the finding that knows
// most of it. That finding takes over what the cost's note says of the allocation.
func (g *Gate) Explain(all []finding.Finding) []Verdict { return Explained(g.Judge(all)) }

// Explained is Explain for a caller that has the result of Judge.
func Explained(verdicts []Verdict) []Verdict {
	every := func(yield func(*Verdict) bool) {
		for i := range verdicts {
			if !yield(&verdicts[i]) {
				return
			}
		}
	}
	notes, dropped := map[finding.Span][]*Verdict{}, map[*Verdict]bool{}
	for _, v := range covered(settings.All, every) {
		if dropped[v] = true; v.Alloc != nil {
			notes[v.Cause] = append(notes[v.Cause], v)
		}
	}
	var costs []Verdict
	for v := range every {
		if dropped[v] || v.Rule == finding.Parameter && v.Change == "" {
			continue
		}
		cost := *v
		for _, note := range notes[v.Cause] {
			if standsFor(&v.Finding, &note.Finding) && (cost.Alloc == nil || note.Alloc.Certainty > cost.Alloc.Certainty) {
				cost.Alloc = note.Alloc
			}
		}
		costs = append(costs, cost)
	}
	return costs
}

// standsFor reports whether f says more of the cost that other, with the same cause, is about.
func standsFor(f, other *finding.Finding) bool {
	switch {
	case insightOf(f.Rule) <= insightOf(other.Rule), other.Rule == finding.Parameter:
		return false
	case other.Alloc == nil || !other.Rule.IsNote():
		return aboutAllocation(f.Rule)
	case other.Alloc.Kind == finding.UnknownCall:
		return f.Rule.Matches("dispatch")
	case insightOf(f.Rule) == knowsIdiom:
		return aboutAllocation(f.Rule)
	}
	// One call can box its arguments, put them in a slice, and allocate in its callee.
	return f.Rule.Matches("boxing") == (other.Alloc.Kind == finding.Box) && (f.Rule == "escape/call") == (other.Alloc.Kind == finding.Call)
}

func aboutAllocation(rule finding.Rule) bool {
	return !slices.ContainsFunc([]string{"dispatch", "copies", "layout"}, rule.Matches)
}

// An insight is how much a rule knows of an allocation.
type insight uint8

const (
	knowsSite   insight = iota // that it happens
	knowsEscape                // why it reaches the heap
	knowsIdiom                 // what to write in its place
)

func insightOf(rule finding.Rule) insight {
	switch {
	case rule.IsNote():
		return knowsSite
	case rule.Matches("boxing"), rule.Matches("escape"):
		return knowsEscape
	}
	return knowsIdiom
}

// keepOnePerType leaves, of the sites that pay for the layout of one type, the hottest.
func keepOnePerType(verdicts []Verdict) {
	hottest := map[finding.Span]*Verdict{}
	for v := range shown(verdicts) {
		if !v.Rule.Matches("layout") {
			continue
		}
		switch rival := hottest[v.Cause]; {
		case rival == nil:
			hottest[v.Cause] = v
		case finding.ByImportance(&v.Finding, &rival.Finding) < 0:
			hottest[v.Cause], rival.Hidden = v, Covered
		default:
			v.Hidden = Covered
		}
	}
}
