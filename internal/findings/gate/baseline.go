package gate

import (
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
)

// Audit compares the entries of one package, whatever the gate's own baseline is, with all its
// findings. It returns entries for the findings to show that have none, and the entries that match
// no recorded cost. An entry whose cost this run's heat happens to hide still matches.
func (g *Gate) Audit(accepted []baseline.Entry, all []finding.Finding) (missing, unmatched []baseline.Entry) {
	verdicts := g.judge(all, g.settings.Hot)
	used := match(accepted, all, verdicts)
	for i := range verdicts {
		// The guard's entries stand for a finding that only evidence shows.
		v := &verdicts[i]
		guarded := g.guards() && g.evidence(&v.Finding) != "" && byHeat(g.settings.Hot, &all[i]) != Shown
		if v.Hidden == Shown && !guarded {
			missing = append(missing, baseline.EntryOf(&all[i]))
		}
	}
	if unmatched = g.unused(accepted, used); !g.guards() {
		return missing, unmatched
	}
	stored := slices.DeleteFunc(slices.Clone(accepted), func(e baseline.Entry) bool { return !guard.Owns(e) })
	current := g.hotEntries(verdicts)
	used, known := baseline.Pair(stored, current, func(e baseline.Entry) baseline.Entry { return e })
	return append(missing, without(current, known)...), append(unmatched, without(stored, used)...)
}

// Unmatched is Audit's second result for the gate's own baseline. It leaves out the guard's entries,
// which also match under other names.
func (g *Gate) Unmatched(pkgPath string, all []finding.Finding) []baseline.Entry {
	accepted := g.accepted.Of(pkgPath)
	if len(accepted) == 0 {
		return nil
	}
	return g.unused(accepted, match(accepted, all, g.judge(all, g.settings.Hot)))
}

func (g *Gate) unused(accepted []baseline.Entry, used []bool) []baseline.Entry {
	return slices.DeleteFunc(without(accepted, used), func(e baseline.Entry) bool { return guard.Owns(e) || !g.records(e.Rule) })
}

// records reports whether this run is sure to have recorded the findings of a rule.
func (g *Gate) records(rule finding.Rule) bool {
	return g.settings.Enabled(rule) && (!rule.IsNote() || g.settings.Extras().Notes)
}

func without(entries []baseline.Entry, drop []bool) (rest []baseline.Entry) {
	for i, e := range entries {
		if !drop[i] {
			rest = append(rest, e)
		}
	}
	return rest
}

// guards reports whether a baseline holds the costs of hot code.
func (g *Gate) guards() bool { return g.settings.HeatFile != "" }

// accept hides the findings that the gate's baseline stands for, and shows the costs of hot code
// that it lacks.
func (g *Gate) accept(all []finding.Finding, verdicts []Verdict) []guard.Diff {
	if len(all) == 0 || g.accepted == nil {
		return nil
	}
	pkgPath := all[0].Func.Package
	accepted := g.accepted.Of(pkgPath)
	if match(accepted, all, verdicts); !g.guards() {
		return nil
	}
	stored, now := guard.Stored(accepted), g.Costs(verdicts)
	if renames := renamedSince(stored, now, verdicts); len(renames) > 0 {
		g.PassOnHeat(pkgPath, renames, verdicts)
		stored, now = renames.Apply(stored), g.Costs(verdicts)
	}
	return g.Guard(pkgPath, stored, now, verdicts)
}

// Diffs returns what the hot functions of one package have gained and lost since the baseline.
func (g *Gate) Diffs(pkgPath string, all []finding.Finding) []guard.Diff {
	if len(all) == 0 && g.guards() {
		return guard.Compare(pkgPath, guard.Stored(g.accepted.Of(pkgPath)), nil)
	}
	return g.accept(all, g.judge(all, g.settings.Hot))
}

// match marks the shown findings that entries stand for, and reports which entries stand for any
// finding. It compares the recorded heat, which no flag or profile changes.
func match(accepted []baseline.Entry, all []finding.Finding, verdicts []Verdict) (used []bool) {
	if len(accepted) == 0 {
		return nil
	}
	rules := map[finding.Rule]bool{}
	for _, e := range accepted {
		rules[e.Rule] = true
	}
	// Among identical costs the shown ones come first, then those that another run might show.
	var current []baseline.Entry
	var owners []*Verdict
	for _, isShown := range []bool{true, false} {
		for i := range all {
			if v := &verdicts[i]; isShown == (v.Hidden == Shown) && !v.Ignored && rules[v.Rule] {
				current, owners = append(current, baseline.EntryOf(&all[i])), append(owners, v)
			}
		}
	}
	used, known := baseline.Match(accepted, current)
	for i, v := range owners {
		if known[i] && v.Hidden == Shown {
			v.Hidden = Accepted
		}
	}
	return used
}
