package gate

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
)

// Costs returns what the guard compares, given the verdicts on one package: the costs of all its
// functions, hot or not.
func (g *Gate) Costs(verdicts []Verdict) (costs []guard.Cost) {
	noted, hasIdiom := map[finding.Span]bool{}, map[finding.Span]bool{} // by cause
	for i := range verdicts {
		if f := &verdicts[i].Finding; isAllocation(f) {
			noted[f.Cause] = true
		} else if insightOf(f.Rule) == knowsIdiom && aboutAllocation(f.Rule) {
			hasIdiom[f.Cause] = true
		}
	}
	for i := range verdicts {
		f := &verdicts[i].Finding
		if !isCost(f, noted[f.Cause]) {
			continue
		}
		c := guard.CostOf(f)
		c.Index, c.Hot = i, g.evidence(f) != ""
		c.Opaque = mayHideCosts(f) && !mayLoseRoom(f)
		if f.Rule.Matches("dispatch") {
			c.Minor = !f.Heat.InLoop() || !isTight(f)
		} else if f.Alloc != nil && f.Alloc.Kind == finding.Call {
			if hasIdiom[f.Cause] && c.Odds == finding.Remote { // such a rule knows what the usual call does
				c.Odds = finding.Likely
			}
			c.Minor = c.Minor || c.IsRemote()
			_, profiled := g.profiles.hot(f.Func, f.Span.File)
			_, recorded := g.profiles.recordedFor(f, f.Func)
			c.Measured = profiled || recorded
			_, c.HotCallee = g.profiles.inHeatFile(f.Alloc.Callee)
		}
		costs = append(costs, c)
	}
	guard.Amortise(costs)
	guard.MarkEither(costs)
	return costs
}

// isCost reports whether the guard needs f.
func isCost(f *finding.Finding, causeIsNoted bool) bool {
	if isDormant(f) {
		// Only a test sets such a path apart, and an edit nearby can make it look like any other.
		return f.Heat.Cold == finding.RarePath && !f.Heat.InLiteral && f.Alloc != nil && f.Alloc.Bypass.Tests != ""
	}
	return f.Rule == finding.Parameter || isAllocation(f) || mayLoseRoom(f) || mayHideCosts(f) || isOtherCost(f, causeIsNoted)
}

// isAllocation reports whether f is the note of an allocation that is known to happen on a normal path.
func isAllocation(f *finding.Finding) bool {
	a := f.Alloc
	switch {
	case a == nil, a.Certainty == finding.Unsure:
		return false
	case a.Kind == finding.SliceMove:
		return false // it is the growth that has a note of its own
	}
	return a.Kind != finding.Call || a.Sites > 0
}

// mayLoseRoom reports whether f is the note of a call that depends on a capacity or a pool, if only
// behind an interface or a func value.
func mayLoseRoom(f *finding.Finding) bool {
	return f.Alloc != nil && (f.Alloc.Buffer.Owner == finding.Own || f.Alloc.Pool != finding.NoPool)
}

// mayHideCosts reports whether f is the note of a call of an interface method, or of a function of the same
// package that leads only to unknown code. What a later version shows in its place need not be new.
func mayHideCosts(f *finding.Finding) bool {
	a := f.Alloc
	if a == nil || a.Certainty != finding.Unsure {
		return false
	}
	if a.Kind == finding.UnknownCall {
		return strings.Contains(a.Callee.Name, ".")
	}
	return a.Kind == finding.Call && a.Callee.Package == f.Func.Package
}

// isOtherCost reports whether f is a cost that is no allocation. The notes list each allocation
// once, so a finding that says more of a noted one does not count.
func isOtherCost(f *finding.Finding, causeIsNoted bool) bool {
	switch {
	case f.Rule.IsNote(), f.Rule.IsBreach(), f.Rule.Matches("layout"):
		return false
	case !aboutAllocation(f.Rule):
		return true
	}
	return f.Price.Allocs == 0 && insightOf(f.Rule) == knowsIdiom && !causeIsNoted
}

// isDormant reports whether f is cold whoever calls its function.
func isDormant(f *finding.Finding) bool {
	return f.Heat.Level == finding.Cold && !f.Heat.YieldsToEvidence()
}

// evidence says why the guard watches f, or is empty.
func (g *Gate) evidence(f *finding.Finding) string {
	if isDormant(f) || f.Rule.IsBreach() {
		return ""
	}
	if f.Heat.Level == finding.Hot {
		return cmp.Or(f.Heat.Evidence, f.Measure.Text)
	}
	evidence, _ := g.profiles.hot(f.Func, f.Span.File)
	return evidence
}

// Guard changes the verdicts on hot code: it shows each of today's costs that an earlier version did
// not have, whatever its rule, and hides the rest.
func (g *Gate) Guard(pkgPath string, before, now []guard.Cost, verdicts []Verdict) (diffs []guard.Diff) {
	for v := range shown(verdicts) {
		if g.evidence(&v.Finding) != "" {
			v.Hidden = NotNew
		}
	}
	byCause := sync.OnceValue(func() map[finding.Span][]*Verdict { return enabledByCause(verdicts) })
	for _, diff := range guard.Compare(pkgPath, before, now) {
		var wanted []guard.Addition
		for _, a := range diff.Added {
			cost, caller := &verdicts[a.Index], &verdicts[a.Source]
			if account := bestAccount(cost, byCause()[cost.Cause]); g.wants(cost, account) {
				g.showAsNew(a.Change, cost, account, caller)
				wanted = append(wanted, a)
			}
		}
		if diff.Added = wanted; !diff.IsEmpty() {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

func enabledByCause(verdicts []Verdict) map[finding.Span][]*Verdict {
	byCause := map[finding.Span][]*Verdict{}
	for i := range verdicts {
		if v := &verdicts[i]; v.Hidden != Disabled {
			byCause[v.Cause] = append(byCause[v.Cause], v)
		}
	}
	return byCause
}

// wants reports whether the user wants to hear of a cost, given the finding that knows most of it.
func (g *Gate) wants(cost, account *Verdict) bool {
	isIgnored := cost.Ignored || account.Ignored
	return !isIgnored && account.Hidden != Disabled && !g.excludes(&account.Finding)
}

// showAsNew shows a cost by the finding that knows most of it. If it is not hot itself, caller is.
func (g *Gate) showAsNew(change guard.Change, cost, account, caller *Verdict) {
	evidence := g.evidence(&account.Finding)
	if evidence == "" {
		evidence = fmt.Sprintf("called from %s, %s", caller.Func.Name, g.evidence(&caller.Finding))
	}
	v := account
	// The note on a call describes one of the callee's sites, which is not what has changed.
	reword := func(what, remedy string) {
		v = cost
		v.What, v.Why, v.Related, v.Remedy = fmt.Sprintf(what, v.Alloc.Callee.Name), "", nil, finding.Conditional(remedy)
	}
	switch change {
	case guard.Grown:
		reword("the call of %s reaches more allocations than before", "perflint explain on the callee lists them")
	case guard.Unpooled:
		reword("the result of %s does not go back to its pool, so the pool allocates another", "put it back, if nothing keeps it")
	}
	v.Hidden, v.Change = Shown, string(change)
	v.Heat.Level, v.Heat.Evidence = finding.Hot, evidence
}

// bestAccount returns the finding that knows most of a cost, among those with its cause.
func bestAccount(cost *Verdict, sameCause []*Verdict) *Verdict {
	best := cost
	for _, v := range sameCause {
		if cost.Rule.IsNote() && standsFor(&v.Finding, &cost.Finding) && insightOf(v.Rule) > insightOf(best.Rule) {
			best = v
		}
	}
	return best
}

// hotEntries returns a baseline's entries for the costs of the functions that the guard watches.
func (g *Gate) hotEntries(verdicts []Verdict) (entries []baseline.Entry) {
	costs, watched := g.Costs(verdicts), map[string]bool{}
	for _, c := range costs {
		watched[c.Func] = watched[c.Func] || c.Hot
	}
	for _, c := range costs {
		// An interface call outside loops needs no entry: the guard reports it once it is in one.
		if f := &verdicts[c.Index]; watched[c.Func] && (!f.Rule.Matches("dispatch") || f.Heat.InLoop()) {
			entries = append(entries, c.Entry(f.Func.Package))
		}
	}
	return entries
}
