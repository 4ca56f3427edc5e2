// Package gate chooses which of the recorded findings a user sees.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"sync"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Gate applies one module's settings, profiles and baseline. It is safe for concurrent use.
type Gate struct {
	settings *settings.Settings
	accepted baseline.Baseline
	profiles profiles

	digest   func() []byte
	hotNames func() map[string][]string // of the heat file, by package
}

// For returns the gate that s describes, with the files that s names as they are now. It is cheap
// while they do not change.
func For(s *settings.Settings) (*Gate, error) {
	profiles, err := loadProfiles(s)
	if err != nil {
		return nil, err
	}
	g := &Gate{settings: s, profiles: profiles}
	g.digest, g.hotNames = sync.OnceValue(g.sharedDigest), sync.OnceValue(profiles.recorded.Names)
	if s.Baseline != "" {
		if g.accepted, err = baseline.Load(s.Baseline); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("baseline %s does not exist; perflint -write-baseline creates one", s.Baseline)
		} else if err != nil {
			return nil, err
		}
	}
	return g, nil
}

// IsMeasured reports whether profiles decide what is shown, in place of the source.
func (g *Gate) IsMeasured() bool { return g.measures(g.settings.Hot) }

func (g *Gate) measures(mode settings.Mode) bool {
	return g.profiles.replacesSource() && mode == settings.Auto
}

// A Verdict is a finding as it would be shown, and the reason if it is not.
type Verdict struct {
	finding.Finding
	Hidden Reason
}

// Judge returns a verdict on each of all the findings of one package, in their order.
func (g *Gate) Judge(all []finding.Finding) []Verdict {
	verdicts := g.judge(all, g.settings.Hot)
	g.accept(all, verdicts)
	g.profiles.shareRemedies(verdicts)
	return verdicts
}

// Select returns the findings to show, in their order, given all those of one package.
func (g *Gate) Select(all []finding.Finding) []finding.Finding { return Selected(g.Judge(all)) }

// Selected is Select for a caller that has the result of Judge.
func Selected(verdicts []Verdict) (selected []finding.Finding) {
	for v := range shown(verdicts) {
		selected = append(selected, v.Finding)
	}
	return selected
}

// MoreWarm counts the findings that -hot=warm would add to those of Select.
func (g *Gate) MoreWarm(all []finding.Finding) (more int) {
	if g.settings.Hot != settings.Auto {
		return 0
	}
	auto, warm := g.Judge(all), g.judge(all, settings.Warm)
	g.accept(all, warm)
	for i := range all {
		if warm[i].Hidden == Shown && auto[i].Hidden != Shown {
			more++
		}
	}
	return more
}

func shown(verdicts []Verdict) iter.Seq[*Verdict] {
	return func(yield func(*Verdict) bool) {
		for i := range verdicts {
			if verdicts[i].Hidden == Shown && !yield(&verdicts[i]) {
				return
			}
		}
	}
}

// judge applies all but the baseline.
func (g *Gate) judge(all []finding.Finding, mode settings.Mode) []Verdict {
	verdicts := make([]Verdict, len(all))
	for i := range all {
		v := &verdicts[i]
		v.Finding = all[i]
		v.Hidden = g.admit(mode, &v.Finding)
	}
	doubtGrowth(verdicts)
	// An ignored or accepted finding still stands for its cause. Otherwise silencing it would only
	// bring out the same cost under another name.
	keepOnePerCause(mode, verdicts)
	keepOnePerType(verdicts)
	coverGrowth(verdicts)
	divideShares(verdicts)
	for v := range shown(verdicts) {
		if v.Ignored {
			v.Hidden = Ignored
		} else if g.excludes(&v.Finding) {
			v.Hidden = Excluded
		}
	}
	return verdicts
}

func (g *Gate) excludes(f *finding.Finding) bool {
	return g.settings.Excluded(f.Span.File) || g.settings.Excluded(f.Written().File)
}

// admit decides on f by itself, and gives it the heat and the fix that follow from the evidence.
func (g *Gate) admit(mode settings.Mode, f *finding.Finding) Reason {
	if !g.settings.Enabled(f.Rule) {
		return Disabled
	}
	isGenerated := f.Heat.Cold == finding.Generated
	if evidence, ok := g.profiles.recordedFor(f, f.Func); ok && f.Heat.YieldsToEvidence() {
		f.Heat.Level, f.Heat.Cold, f.Heat.Evidence = finding.Hot, finding.NotCold, evidence
	}
	if f.Rule == finding.Parameter && f.Change == "" {
		return Note // whatever a profile says of its line
	}
	if hotLine := g.profiles.measure(f); hotLine {
		f.Heat.Level, f.Heat.Cold = finding.Hot, finding.NotCold
		if f.Rule.IsNote() && g.settings.HostChecksProfiles {
			return Shown
		}
	} else if g.measures(mode) && !isAlwaysShown(f) {
		return Idle
	}
	if !isTight(f) {
		f.Heat.Caller = finding.Span{} // such a loop says nothing
	}
	if f.Room != nil && (f.Heat.Level == finding.Hot || mode == settings.All) {
		f.Reserve(g.capacity(f))
	}
	if f.Remedy.Clarity == finding.Obscure && f.Heat.Level != finding.Hot && mode != settings.All {
		f.Fix = nil
	}
	if isGenerated && f.Remedy.Text != "" {
		f.Remedy.Text += "; the file is generated, so change its generator"
	}
	return byHeat(mode, f)
}

// capacity returns the number that the Room of f lacks, or 0 if nothing tells.
func (g *Gate) capacity(f *finding.Finding) (elements int64) {
	if g.profiles.explicit != nil {
		return g.profiles.explicit.Capacity(f)
	}
	for _, n := range f.Room.Capacities {
		if n*f.Room.Element <= g.settings.Room {
			elements = n
		}
	}
	return elements
}
