package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/settings"
)

// profiles measure findings and correct their heat.
type profiles struct {
	explicit *profile.Set   // replaces static heat; nil if the user named none
	pgo      []*profile.Set // add to static heat; one for each program
	min      float64
}

func loadProfiles(s *settings.Settings) (profiles, error) {
	p := profiles{min: s.ProfileMin}
	if len(s.Profiles)+len(s.PGO) == 0 {
		return p, nil
	}
	modules := s.Modules()
	if len(s.Profiles) > 0 {
		var err error
		if p.explicit, err = profile.Load(modules, s.Profiles...); err == nil && !s.HostChecksProfiles {
			err = p.explicit.Check()
		}
		if err != nil {
			return p, err
		}
	}
	for _, name := range s.PGO {
		set, err := profile.Load(modules, name)
		if err != nil {
			return p, err
		}
		p.pgo = append(p.pgo, set)
	}
	return p, nil
}

// reheat gives f its measure, and the heat and worth that follow from it.
func (p *profiles) reheat(f *finding.Finding) {
	best := p.explicit
	if best != nil {
		f.Measure = best.Measure(f)
	} else {
		for _, set := range p.pgo {
			if m := set.Measure(f); m.Share > f.Measure.Share {
				best, f.Measure = set, m
			}
		}
	}
	if best == nil || f.Worth == finding.Breach {
		return
	}
	// A benchmark's own code is in its profile, but is not what it measures.
	hot := f.Measure.Share > 0 && f.Measure.Share >= p.min && !strings.HasSuffix(f.Span.File, "_test.go")
	switch {
	case hot:
		f.Heat.Level, f.Heat.Vouched = finding.Hot, true
		// An indirect call that is hot in default.pgo is the compiler's to deal with.
		if p.explicit != nil || !f.Rule.Matches("dispatch") {
			f.Worth = finding.Cost
		}
	case p.explicit != nil:
		f.Heat.Level, f.Heat.Reason = min(f.Heat.Level, finding.Warm), ""
		if f.Worth == finding.Waste {
			f.Worth = finding.Cost
		}
	}
	if f.Rule.Matches("dispatch") {
		p.advise(f, best.Targets(f))
	}
}

// divideShares splits a share among the findings on one line that were all charged with it.
func divideShares(candidates []candidate) {
	type charge struct {
		file  string
		line  int
		share float64
	}
	sharing := map[charge][]candidate{}
	for _, c := range candidates {
		if m := c.Measure; m.Share > 0 {
			// A heap profile tells less apart than a CPU profile.
			key := charge{c.Span.File, c.Span.Start.Line, cmp.Or(m.Objects, m.Share)}
			sharing[key] = append(sharing[key], c)
		}
	}
	for _, group := range sharing {
		for _, c := range group {
			c.Measure.Limit(c.Measure.Share / float64(len(group)))
		}
	}
}

// advise replaces the remedy for an indirect call by one that knows its targets.
func (p *profiles) advise(f *finding.Finding, targets profile.Targets) {
	if targets.Count > 0 {
		f.Remedy = finding.Conditional(targets.Advice(slices.ContainsFunc(p.pgo, func(set *profile.Set) bool {
			built := set.Targets(f)
			return built.Single() && built.Top == targets.Top
		})))
	}
}
