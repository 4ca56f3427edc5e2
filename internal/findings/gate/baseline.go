package gate

import (
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Audit compares the entries of one package, whatever the gate's own baseline is, with all its
// findings. It returns entries for the findings to show that have none, and the entries that match
// no recorded cost. An entry whose cost this run's heat happens to hide still matches.
func (g *Gate) Audit(accepted []baseline.Entry, all []finding.Finding) (missing, unmatched []baseline.Entry) {
	wanted := g.wanted(all, g.settings.Hot)
	current := entries(all, wanted, nil)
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
	// Most functions have nothing to show, and need no comparing. Findings and entries spell a
	// method in different ways, so the set holds both.
	funcs := map[string]bool{}
	var relevant []baseline.Entry
	for _, c := range wanted {
		funcs[c.Func.Name], funcs[baseline.FuncKey(c.Func.Name)] = true, true
	}
	for _, e := range accepted {
		if funcs[e.Func] {
			relevant = append(relevant, e)
		}
	}
	_, known := baseline.Match(relevant, entries(all, wanted, funcs))
	var rest []candidate
	for i, c := range wanted {
		if !known[i] {
			rest = append(rest, c)
		}
	}
	return rest
}

// entries describes the wanted findings and, after them, those that another run might show. Their
// heat is the recorded one, which no flag or profile changes. funcs, unless nil, limits the others.
func entries(all []finding.Finding, wanted []candidate, funcs map[string]bool) []baseline.Entry {
	var result []baseline.Entry
	if funcs == nil {
		result = make([]baseline.Entry, 0, len(all))
	}
	for _, c := range wanted {
		result = append(result, baseline.EntryOf(&all[c.index]))
	}
	for i, isWanted := range indexes(wanted, len(all)) {
		if !isWanted && !all[i].Ignored && (funcs == nil || funcs[all[i].Func.Name]) {
			result = append(result, baseline.EntryOf(&all[i]))
		}
	}
	return result
}
