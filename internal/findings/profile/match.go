package profile

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A Match says how much of one profile fits today's source.
type Match struct {
	Name   string // of the profile's file
	metric Metric

	// Share counts the samples whose innermost function in the source is still there.
	// Stale counts those where it is gone.
	Share, Stale float64
}

func (m Match) String() string {
	text := fmt.Sprintf("%s of %s matched the source", percent(m.Share), m.metric)
	if m.Stale > 0 {
		text += fmt.Sprintf("; %s is in functions that no longer exist", percent(m.Stale))
	}
	return text
}

// Err returns an error if nothing matched, because silence would then pass for a clean result.
func (m Match) Err() error {
	switch {
	case m.Share > 0:
		return nil
	case m.Stale > 0:
		return fmt.Errorf("profile %s: matches nothing: the functions that it names no longer exist; record it again", m.Name)
	}
	return fmt.Errorf("profile %s: matches nothing: it has no %s in the code being checked", m.Name, m.metric)
}

// Match compares each profile with the packages in the folders that wanted accepts.
func (s *Set) Match(wanted func(dir string) bool) []Match {
	var matches []Match
	homeOf := s.homeFinder()
	for _, f := range s.files {
		sums := [present + 1]tally{gone: {}, present: {}}
		for _, t := range f.traces {
			for _, l := range t.stack {
				if h := homeOf(l.fn); h.presence != foreign && wanted(filepath.Dir(h.file)) {
					sums[h.presence].add(t.benchmark, t.values)
					break
				}
			}
		}
		matches = append(matches, Match{f.name, f.metric, sums[present].share(f.metric, f.total), sums[gone].share(f.metric, f.total)})
	}
	return matches
}

// Check returns an error for the first profile that has nothing of the modules' source. It is much
// quicker than Match.
func (s *Set) Check() error {
	everywhere := func(string) bool { return true }
	for i, f := range s.files {
		if !f.any(func(fn *function) bool { return s.homeOf(fn).presence == present }) {
			return s.Match(everywhere)[i].Err()
		}
	}
	return nil
}

func (f *file) any(test func(*function) bool) bool {
	for _, funcs := range f.funcs {
		if slices.ContainsFunc(funcs, test) {
			return true
		}
	}
	return false
}
