// Package gate chooses which of the recorded findings a user sees.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Gate applies one module's settings, profiles and baseline. It is safe for concurrent use.
type Gate struct {
	settings *settings.Settings
	accepted baseline.Baseline
	profiles profiles
}

// For returns the gate that s describes, with the files that s names as they are now. It is cheap
// while they do not change.
func For(s *settings.Settings) (*Gate, error) {
	profiles, err := loadProfiles(s)
	if err != nil {
		return nil, err
	}
	g := &Gate{settings: s, profiles: profiles}
	if s.Baseline != "" {
		if g.accepted, err = baseline.Load(s.Baseline); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("baseline %s does not exist; perflint -write-baseline creates one", s.Baseline)
		} else if err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Select returns the findings to show, in their order, given all those of one package.
func (g *Gate) Select(all []finding.Finding) []finding.Finding {
	var shown []finding.Finding
	for _, c := range g.show(all, g.settings.Hot) {
		shown = append(shown, *c.Finding)
	}
	return shown
}

// MoreWarm counts the findings that -hot=warm would add to those of Select.
func (g *Gate) MoreWarm(all []finding.Finding) int {
	if g.settings.Hot != settings.Auto {
		return 0
	}
	shown := indexes(g.show(all, settings.Auto), len(all))
	return len(slices.DeleteFunc(g.show(all, settings.Warm), func(c candidate) bool { return shown[c.index] }))
}

// A candidate is a finding as it would be shown, and its place among the recorded ones.
type candidate struct {
	*finding.Finding
	index int
}

func indexes(candidates []candidate, n int) []bool {
	set := make([]bool, n)
	for _, c := range candidates {
		set[c.index] = true
	}
	return set
}

func (g *Gate) show(all []finding.Finding, mode settings.Mode) []candidate {
	wanted := g.wanted(all, mode)
	if len(wanted) == 0 {
		return nil
	}
	return g.unaccepted(all, wanted)
}

// wanted returns the findings that would be shown without a baseline.
func (g *Gate) wanted(all []finding.Finding, mode settings.Mode) []candidate {
	var admitted []candidate
	explained := map[finding.Span]bool{}
	for i, f := range all {
		if !g.admits(mode, &f) || !g.settings.Enabled(f.Rule) {
			continue
		}
		admitted = append(admitted, candidate{new(f), i})
		// An ignored or accepted finding still stands for its cause. Otherwise silencing it would
		// only bring out the same cost under another name.
		// Under -hot=all only format does, which lists the boxes in its own message.
		if !symptom(f.Rule) && (mode != settings.All || f.Rule.Matches("format")) {
			explained[f.Cause] = true
		}
	}
	admitted = slices.DeleteFunc(admitted, func(c candidate) bool { return symptom(c.Rule) && explained[c.Cause] })
	divideShares(admitted)
	return slices.DeleteFunc(admitted, func(c candidate) bool { return c.Ignored || g.settings.Excluded(c.Span.File) })
}

// symptom reports whether rule finds allocations whatever their cause, so that another check's
// finding on the same cause has the better advice.
func symptom(rule finding.Rule) bool { return rule.Matches("boxing") || rule.Matches("escape") }

// admits reports whether f runs often enough for its worth. f is the gate's own copy, which
// profiles may change.
func (g *Gate) admits(mode settings.Mode, f *finding.Finding) bool {
	g.profiles.reheat(f)
	return admitsByHeat(mode, f)
}

func admitsByHeat(mode settings.Mode, f *finding.Finding) bool {
	switch {
	case mode == settings.All || f.Worth == finding.Breach:
		return true
	case f.Worth == finding.Minor || f.Heat.Level == finding.Cold:
		return false
	case mode == settings.Warm, f.Heat.Level == finding.Hot && f.Heat.Vouched:
		return true
	case f.Heat.Level == finding.Hot && f.Heat.InLoop:
		return f.Worth != finding.Modest && shows(f, turnShare)
	}
	return (f.Worth == finding.Waste || f.Worth == finding.Cost && f.Heat.Level == finding.Hot) && shows(f, callShare)
}

// The least share of the work around it that a remedy must save. A call is only part of some turn
// of a loop, whose other work is unknown.
const (
	turnShare = 1.0 / 32
	callShare = 1.0 / 8
)

// littleWork is too few nanoseconds to hide any cost, given how rough the estimates are.
const littleWork = 128

func shows(f *finding.Finding, share float64) bool {
	return f.Heat.Work <= littleWork || f.Price.Nanos >= share*f.Heat.Work
}
