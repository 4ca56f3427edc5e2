package gate

import (
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Audit compares the entries of one package, whatever the gate's own baseline is, with all its
// findings. It returns entries for the findings to show that have none, and the entries that match
// no recorded cost. An entry whose cost this run's heat happens to hide still matches.
func (g *Gate) Audit(accepted []baseline.Entry, all []finding.Finding) (missing, unmatched []baseline.Entry) {
	verdicts := g.judge(all, g.settings.Hot)
	used := match(accepted, all, verdicts)
	for i := range all {
		if verdicts[i].Hidden == Shown {
			missing = append(missing, baseline.EntryOf(&all[i]))
		}
	}
	for i, e := range accepted {
		if !used[i] && g.settings.Enabled(e.Rule) { // a check that is off need not have run
			unmatched = append(unmatched, e)
		}
	}
	return missing, unmatched
}

// accept hides the findings that the gate's baseline stands for.
func (g *Gate) accept(all []finding.Finding, verdicts []Verdict) {
	if len(all) > 0 {
		match(g.accepted.Of(all[0].Func.Package), all, verdicts)
	}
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
