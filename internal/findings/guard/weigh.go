package guard

import "github.com/perflint/perflint/internal/findings/finding"

// Weigh sets Firm in all the costs of one version of a package, and marks the calls that have no
// firm site as Slight. A site is firm unless it only makes room in a buffer that keeps it.
func Weigh(costs []Cost) {
	w := weigher{costs: map[string][]*Cost{}, sums: map[string]amortised{}}
	for i := range costs {
		w.costs[costs[i].Func] = append(w.costs[costs[i].Func], &costs[i])
	}
	for i := range costs {
		w.sum(costs[i].Func)
	}
}

type weigher struct {
	costs map[string][]*Cost
	sums  map[string]amortised
}

// amortised counts the sites that are not firm.
type amortised struct {
	reserved int64
	passed   int64 // these are firm for a caller that passes a new buffer
}

func (w *weigher) sum(fn string) amortised {
	sum, known := w.sums[fn]
	if known {
		return sum
	}
	w.sums[fn] = sum // for recursive calls
	for _, c := range w.costs[fn] {
		part := w.of(c)
		c.Firm, c.Weighed = max(c.Sites-part.reserved-part.passed, 0), true
		c.Slight = c.Slight || c.Sites > 0 && c.Firm == 0
		sum.reserved, sum.passed = min(sum.reserved+part.reserved, maxSites), min(sum.passed+part.passed, maxSites)
	}
	w.sums[fn] = sum
	return sum
}

const maxSites = 1 << 53 // chains of calls multiply

func (w *weigher) of(c *Cost) amortised {
	inner := amortised{passed: c.Sites} // if it is growth at all, which its buffer shows
	if helper, ok := c.helper(); ok && w.costs[helper] != nil {
		inner = w.sum(helper)
	}
	switch {
	case c.Reserves:
		return amortised{}
	case c.Reserved:
		return amortised{reserved: inner.reserved + inner.passed}
	case c.Buffer.Owner == finding.Passed:
		return inner
	}
	return amortised{reserved: inner.reserved}
}
