package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/heatfile"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/settings"
)

// profiles is the evidence that comes from running the code.
type profiles struct {
	explicit *profile.Set   // replaces what the source suggests; nil if the user named none
	pgo      []*profile.Set // add to it; one for each program
	recorded heatfile.File
}

func loadProfiles(s *settings.Settings) (p profiles, err error) {
	if s.HeatFile != "" {
		if p.recorded, err = heatfile.Load(s.HeatFile); err != nil {
			return p, err
		}
	}
	if len(s.Profiles)+len(s.PGO) == 0 {
		return p, nil
	}
	modules := s.ProfiledModules()
	if len(s.Profiles) > 0 {
		if p.explicit, err = profile.Load(modules, s.Profiles...); err == nil && !s.HostChecksProfiles {
			err = p.explicit.Check()
		}
		if err != nil {
			return p, err
		}
		p.explicit.Min = s.ProfileMin
	}
	for _, name := range s.PGO {
		set, err := profile.Load(modules, name)
		if errors.Is(err, profile.ErrEmpty) {
			continue
		} else if err != nil {
			return p, err
		}
		set.Min = s.ProfileMin
		p.pgo = append(p.pgo, set)
	}
	return p, nil
}

// inHeatFile reports whether the heat file lists a function, and gives the evidence in words.
func (p *profiles) inHeatFile(fn finding.Func) (evidence string, ok bool) {
	source, ok := p.recorded.Hottest(fn)
	if !ok {
		return "", false
	}
	return "hot in " + source.RelativeTo(fn.Package), true
}

// recordedFor is inHeatFile for the code of f in fn, which may be a func literal that is hot by itself.
func (p *profiles) recordedFor(f *finding.Finding, fn finding.Func) (evidence string, ok bool) {
	if evidence, ok = p.inHeatFile(fn); ok || !f.Heat.InLiteral || p.recorded == nil {
		return evidence, ok
	}
	fn.Name += profile.Literals
	return p.inHeatFile(fn)
}

// hot is like inHeatFile, but also asks the profiles, in which the callees of a function count.
// The function is declared in file.
func (p *profiles) hot(fn finding.Func, file string) (evidence string, ok bool) {
	if evidence, ok := p.inHeatFile(fn); ok {
		return evidence, true
	}
	for _, set := range append([]*profile.Set{p.explicit}, p.pgo...) {
		if set == nil {
			continue
		}
		if reading, ok := set.Hottest(fn, file); ok {
			return "hot in " + reading.Source.RelativeTo(fn.Package), true
		}
	}
	return "", false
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
	if f.Measure.Hot && f.Alloc != nil && f.Alloc.Kind == finding.Call {
		best.Correct(f)
	}
	if f.Measure.Hot && f.Rule == "prealloc/scratch" && best.Outgrows(f) {
		f.Fix, f.Measure.Outgrows = nil, true
		f.Remedy = finding.Conditional("it is measured to be too large for the stack, so take it from a sync.Pool and put it back emptied, if the pool may hold its memory")
	}
	if f.Measure.Hot {
		reviseGrowth(f, best)
	}
	// A benchmark's own code is in its profile, but is not what it measures.
	return f.Measure.Hot && !is.TestFileName(f.Span.File)
}

// reviseGrowth takes back advice on growth that the profiles do not bear out.
func reviseGrowth(f *finding.Finding, set *profile.Set) {
	isAboutGrowth := f.Remedy.Presizes || f.Rule == finding.Regrown
	switch {
	case !isAboutGrowth, !set.AllocatesOnce(f):
	case f.Room != nil && set.Capacity(f) > 0: // its first steps are on the stack
	case f.Measure.Objects == 0, f.Remedy.Presizes && f.Remedy.Otherwise == "":
		f.Measure.Hot = false
	case f.Remedy.Presizes:
		f.Remedy.Text, f.Remedy.Proven, f.Fix = f.Remedy.Otherwise, false, nil
	}
}

// doubtGrowth hides advice on growth whose objects may all be those of another allocation on its line.
// A heap profile cannot tell them apart, but a CPU profile can.
func doubtGrowth(verdicts []Verdict) {
	causes := map[charge][]finding.Span{}
	for i := range verdicts {
		if v := &verdicts[i]; v.Alloc != nil && v.Measure.Objects > 0 && v.Alloc.Kind != finding.SliceGrowth && v.Alloc.Kind != finding.MapGrowth {
			causes[chargeOf(v)] = append(causes[chargeOf(v)], v.Cause)
		}
	}
	for v := range shown(verdicts) {
		isOther := func(cause finding.Span) bool { return cause != v.Cause }
		if v.Rule == finding.Regrown && v.Measure.CPU == 0 && slices.ContainsFunc(causes[chargeOf(v)], isOther) {
			v.Hidden = Idle
		}
	}
}

// coverGrowth hides the note on an append whose samples a finding of prealloc on that line has too.
// That finding is about the slice and not the call, so their causes differ.
func coverGrowth(verdicts []Verdict) {
	advised := map[charge]bool{}
	for v := range shown(verdicts) {
		if v.Rule.Matches("prealloc") && v.Measure.Share > 0 {
			advised[chargeOf(v)] = true
		}
	}
	for v := range shown(verdicts) {
		if v.Rule.IsNote() && v.Change == "" && v.Alloc != nil && v.Alloc.Kind == finding.SliceGrowth && advised[chargeOf(v)] {
			v.Hidden = Covered
		}
	}
}

// A charge is the samples that a finding has on its line.
type charge struct {
	file    string
	line    int
	samples uint64
}

func chargeOf(v *Verdict) charge { return charge{v.Span.File, v.Span.Start.Line, v.Measure.Samples} }

// divideShares splits a share among the findings on one line that were all charged with it.
func divideShares(verdicts []Verdict) {
	sharing := map[charge][]*Verdict{}
	for c := range shown(verdicts) {
		if c.Measure.Share > 0 {
			sharing[chargeOf(c)] = append(sharing[chargeOf(c)], c)
		}
	}
	for _, group := range sharing {
		for _, c := range group {
			c.Measure.Limit(c.Measure.Share / float64(len(group)))
		}
	}
}

// shareRemedies leaves each hot allocation with one remedy. A finding that has none, or one with a
// better rival, refers to the finding elsewhere that would remove its objects, such as the one on a
// slice's first append, or on the call that drops a result.
func (p *profiles) shareRemedies(verdicts []Verdict) {
	if p.explicit == nil {
		return
	}
	var standing []*finding.Finding
	for v := range shown(verdicts) {
		if v.Measure.Hot && v.Measure.Objects > 0 && aboutAllocation(v.Rule) {
			standing = append(standing, &v.Finding)
		}
	}
	// The callers know more of an object than its maker. But if they speak for less than half of the
	// objects, the chunk is still needed, and then serves them too.
	standing = p.refer(standing, conditional("tune/chunk", "escape/result", "escape/variable"), conditional("tune/result"))
	standing = p.refer(standing, conditional("tune/result"), conditional("tune/chunk"))
	hasRemedy := func(f *finding.Finding) bool { return f.Remedy.Text != "" }
	p.refer(standing, func(f *finding.Finding) bool { return !hasRemedy(f) }, hasRemedy)
}

// conditional returns a test for a conditional remedy of one of the rules.
func conditional(rules ...finding.Rule) func(*finding.Finding) bool {
	return func(f *finding.Finding) bool {
		return f.Remedy.Text != "" && !f.Remedy.Proven && slices.Contains(rules, f.Rule)
	}
}

// refer gives each cost the remedy that removes most of its objects, and returns the findings that keep their own.
func (p *profiles) refer(all []*finding.Finding, isCost, isRemedy func(*finding.Finding) bool) []*finding.Finding {
	var costs, remedied []*finding.Finding
	for _, f := range all {
		if isCost(f) {
			costs = append(costs, f)
		} else if isRemedy(f) {
			remedied = append(remedied, f)
		}
	}
	if len(costs) == 0 || len(remedied) == 0 {
		return all
	}
	for i, reliever := range p.explicit.Relievers(costs, remedied) {
		cost := costs[i]
		if reliever == nil || reliever.Span.File == cost.Span.File && reliever.Span.Start.Line == cost.Span.Start.Line {
			continue // on one line, a profile cannot tell whose the objects are
		}
		if cost.Rule.IsNote() {
			cost.Rule = reliever.Rule
		}
		cost.Remedy, cost.Measure.Referred = reliever.Remedy, true
		cost.Remedy.Text = fmt.Sprintf("see %s:%d: %s", filepath.Base(reliever.Span.File), reliever.Span.Start.Line, reliever.Remedy.Text)
	}
	return slices.DeleteFunc(all, func(f *finding.Finding) bool { return f.Measure.Referred })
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
