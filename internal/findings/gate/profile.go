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

// replacesSource reports whether only what is measured counts.
func (p *profiles) replacesSource() bool { return p.explicit != nil }

// measure gives f its share of the profiles, and reports whether that makes it hot.
func (p *profiles) measure(f *finding.Finding) (hotLine bool) {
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
	if best == nil {
		return false
	}
	if f.Rule.Matches("dispatch") {
		p.advise(f, best.Targets(f))
		if p.explicit == nil {
			return false // an indirect call that is hot in default.pgo is the compiler's to deal with
		}
	}
	// A benchmark's own code is in its profile, but is not what it measures.
	return f.Measure.Share > 0 && f.Measure.Share >= p.min && !strings.HasSuffix(f.Span.File, "_test.go")
}

// divideShares splits a share among the findings on one line that were all charged with it.
func divideShares(verdicts []Verdict) {
	type charge struct {
		file  string
		line  int
		share float64
	}
	sharing := map[charge][]*Verdict{}
	for c := range shown(verdicts) {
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
