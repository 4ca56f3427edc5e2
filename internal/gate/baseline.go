package gate

import (
	"github.com/perflint/perflint/internal/baseline"
	"github.com/perflint/perflint/internal/finding"
)

// Audit compares the entries of one package, whatever the gate's own baseline is, with all its
// findings. It returns entries for the findings to show that have none, and the entries that match
// no recorded cost. An entry whose cost this run's heat happens to hide still matches.
func (g *Gate) Audit(accepted []baseline.Entry, all []finding.Finding) (missing, unmatched []baseline.Entry) {
	wanted := g.wanted(all, g.settings.Hot)
	current := entries(all, wanted)
	used, known := baseline.Match(accepted, current)
	for i := range wanted {
		if !known[i] {
			missing = append(missing, current[i])
		}
	}
	for i, e := range accepted {
		if !used[i] && g.settings.Enabled(e.Rule) { // a check that is off need not have run
			unmatched = append(unmatched, e)
		}
	}
	return missing, unmatched
}

// unaccepted removes from wanted the findings that the baseline stands for.
func (g *Gate) unaccepted(all []finding.Finding, wanted []candidate) []candidate {
	accepted := g.accepted.Of(all[0].Func.Package)
	if len(accepted) == 0 {
		return wanted
	}
	_, known := baseline.Match(accepted, entries(all, wanted))
	var rest []candidate
	for i, c := range wanted {
		if !known[i] {
			rest = append(rest, c)
		}
	}
	return rest
}

// entries describes the wanted findings and, after them, those that another run might show. Their
// heat is the recorded one, which no flag or profile changes.
func entries(all []finding.Finding, wanted []candidate) []baseline.Entry {
	result := make([]baseline.Entry, 0, len(all))
	for _, c := range wanted {
		result = append(result, baseline.EntryOf(&all[c.index]))
	}
	for i, isWanted := range indexes(wanted, len(all)) {
		if !isWanted && !all[i].Ignored {
			result = append(result, baseline.EntryOf(&all[i]))
		}
	}
	return result
}
