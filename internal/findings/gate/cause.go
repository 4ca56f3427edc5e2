package gate

import (
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// keepOnePerCause hides a finding if one that knows more of the same cause is shown.
func keepOnePerCause(mode settings.Mode, verdicts []Verdict) {
	best := map[finding.Span]insight{}
	for v := range shown(verdicts) {
		// Under -hot=all every cost has its line, but format lists the boxes in its own message.
		if own := insightOf(v.Rule); mode == settings.All && !v.Rule.Matches("format") {
			best[v.Cause] = max(best[v.Cause], min(own, knowsEscape))
		} else {
			best[v.Cause] = max(best[v.Cause], own)
		}
	}
	for v := range shown(verdicts) {
		if insightOf(v.Rule) < best[v.Cause] {
			v.Hidden = Covered
		}
	}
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
