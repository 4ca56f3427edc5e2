package output

import (
	"cmp"
	"fmt"
	"slices"
)

// A total sums up the findings of a check or a package.
type total struct {
	Name           string
	Count, Fixable int
}

// tally groups entries by name, the largest group first.
func tally(entries []Entry, name func(Entry) string) []total {
	var totals []total
	index := map[string]int{}
	for _, e := range entries {
		i, ok := index[name(e)]
		if !ok {
			i, index[name(e)] = len(totals), len(totals)
			totals = append(totals, total{Name: name(e)})
		}
		totals[i].Count++
		if e.Fix != nil {
			totals[i].Fixable++
		}
	}
	slices.SortFunc(totals, func(a, b total) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return totals
}

func (e Entry) check() string { return e.Rule.Check() }

// headline counts the findings.
func (r *Report) headline() string {
	notes := 0
	for i := range r.Entries {
		if r.Entries[i].IsNote() {
			notes++
		}
	}
	switch n := len(r.Entries); {
	case r.belowTop > 0:
		return fmt.Sprintf("the top %d of %d findings", n, n+r.belowTop)
	case notes > 0:
		return fmt.Sprintf("findings: %d; notes: %d", n-notes, notes)
	case n == 0:
		return "no findings"
	case n == 1:
		return "1 finding"
	}
	return fmt.Sprintf("%d findings", len(r.Entries))
}
