package profile

import (
	"maps"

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

// keepCallsFrom leaves the samples of charged that a line of the region has called for.
func (s *Set) keepCallsFrom(at region, charged map[*trace]*line) {
	callers := map[*line]bool{}
	for l := range s.lines(at) {
		callers[l] = true
	}
	maps.DeleteFunc(charged, func(t *trace, _ *line) bool {
		for _, l := range t.stack[1:] {
			if callers[l] {
				return false
			}
		}
		return true
	})
}
