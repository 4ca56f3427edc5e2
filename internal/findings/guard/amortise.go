package guard

import "github.com/perflint/perflint/internal/findings/finding"

// Amortise marks the calls as Minor whose sites are all amortised, given the costs of one version of a package.
// A site is amortised if it only makes room in a buffer that keeps it, or lies in a call that is Minor already.
func Amortise(costs []Cost) {
	a := amortiser{costs: map[string][]*Cost{}, sums: map[string]amortised{}}
	for i := range costs {
		if c := &costs[i]; c.Class != parameter {
			a.costs[c.Func] = append(a.costs[c.Func], c)
		}
	}
	for i := range costs {
		a.ofFunc(costs[i].Func)
	}
}

type amortiser struct {
	costs map[string][]*Cost
	sums  map[string]amortised
}

// amortised counts sites by the buffer that they grow.
type amortised struct {
	reserved int64
	passed   int64 // these are not amortised for a caller that passes a new buffer
}

const maxSites = 1 << 53 // chains of calls multiply

func (a *amortiser) ofFunc(fn string) amortised {
	sum, known := a.sums[fn]
	if known {
		return sum
	}
	a.sums[fn] = sum // for recursive calls
	for _, c := range a.costs[fn] {
		if c.Cold {
			continue
		}
		part := a.ofCost(c)
		c.Minor = c.Minor || c.Sites > 0 && c.Sites <= part.reserved+part.passed
		sum.reserved, sum.passed = min(sum.reserved+part.reserved, maxSites), min(sum.passed+part.passed, maxSites)
	}
	a.sums[fn] = sum
	return sum
}

func (a *amortiser) ofCost(c *Cost) amortised {
	inner := amortised{passed: c.Sites - c.temporaries()} // if it is growth at all, which its buffer shows
	if helper, ok := c.helper(); ok && a.costs[helper] != nil {
		inner = a.ofFunc(helper)
	}
	switch {
	case c.Minor:
		return amortised{reserved: c.Sites}
	case c.Reserves:
		return amortised{}
	case c.Reserved:
		return amortised{reserved: inner.reserved + inner.passed}
	case c.Buffer.Owner == finding.Passed:
		return inner
	}
	return amortised{reserved: inner.reserved}
}
