package profile

import (
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// Relievers returns, for each of costs, the one of remedied that is charged with most of its
// objects. That is nil unless remedied together are charged with over half of them.
func (s *Set) Relievers(costs, remedied []*finding.Finding) []*finding.Finding {
	chargedTo := map[*trace][]int{}
	for i, f := range remedied {
		for t := range s.charged(f) {
			chargedTo[t] = append(chargedTo[t], i)
		}
	}
	relievers := make([]*finding.Finding, len(costs))
	for i, cost := range costs {
		var total, relieved, most float64
		each := make([]float64, len(remedied))
		for t := range s.charged(cost) {
			total += t.values[Objects]
			if len(chargedTo[t]) > 0 {
				relieved += t.values[Objects]
			}
			for _, j := range chargedTo[t] {
				each[j] += t.values[Objects]
			}
		}
		for j, objects := range each {
			if 2*relieved > total && objects > most {
				relievers[i], most = remedied[j], objects
			}
		}
	}
	return relievers
}

// keepPassing leaves those of charged that have a line of the region at least depth frames above the allocation.
func (s *Set) keepPassing(at region, depth int, charged map[*trace]*line) {
	lines := map[*line]bool{}
	for l := range s.lines(at) {
		lines[l] = true
	}
	maps.DeleteFunc(charged, func(t *trace, _ *line) bool {
		return !slices.ContainsFunc(t.stack[depth:], func(l *line) bool { return lines[l] })
	})
}
