package gate

import (
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Reason says why a finding is hidden, in words that complete "hidden because".
type Reason string

const (
	Shown Reason = ""

	Disabled Reason = "its rule is turned off"
	Excluded Reason = "the settings exclude its file"
	Ignored  Reason = "a directive ignores it"
	Accepted Reason = "the baseline accepts it"
	NotNew   Reason = "its hot function had it before"
	Covered  Reason = "another finding stands for it"

	RarePath    Reason = "it is on a path that fails or runs once"
	Initialiser Reason = "it runs once, when the package is initialised"
	TestCode    Reason = "it is in test code"
	Generated   Reason = "its file is generated"
	MarkedCold  Reason = "it is marked cold"
	ColdCallers Reason = "only cold code calls its function"

	Note        Reason = "it is a note, with no remedy"
	Idle        Reason = "it is not hot in the profile"
	Unmeasured  Reason = "it may have room enough, and no profile shows it to grow"
	NoRemedy    Reason = "it has no remedy, and nothing shows that it is hot"
	Conditional Reason = "its remedy has a condition, and nothing shows that it is hot"
	Obscure     Reason = "its remedy trades clarity for speed, and nothing shows that it is hot"
	Longer      Reason = "its remedy makes the code longer, and no loop repeats it"
)

var whyCold = map[finding.Coldness]Reason{
	finding.RarePath: RarePath, finding.Initialiser: Initialiser, finding.TestCode: TestCode,
	finding.Generated: Generated, finding.MarkedCold: MarkedCold, finding.ColdCallers: ColdCallers,
}

const (
	// tightShare is how much of an iteration's work a cost must be for the loop to be tight.
	tightShare = 0.25
	// greatSaving, in nanoseconds, pays for longer code even outside a loop.
	greatSaving = 500
)

// isCore reports whether f is one of the costs that a tight loop shows whatever their remedy.
func isCore(f *finding.Finding) bool {
	if f.Rule == "format/sprintf" {
		return f.Remedy.Clarity != finding.Obscure // widths and precisions are what fmt is for
	}
	return slices.ContainsFunc([]string{"dispatch", "escape/closure", "escape/variable", "copies", "boxing"}, f.Rule.Matches)
}

// isAlwaysShown reports whether f needs no heat: it is a breach, or the guard has found it to be new.
func isAlwaysShown(f *finding.Finding) bool { return f.Rule.IsBreach() || f.Change != "" }

// byHeat is the table in docs/heat.md.
func byHeat(mode settings.Mode, f *finding.Finding) Reason {
	switch {
	case f.Rule == finding.NotInlined:
		return Note
	case mode == settings.All, isAlwaysShown(f):
		return Shown
	case f.Heat.Level == finding.Cold:
		return whyCold[f.Heat.Cold]
	case f.Rule.IsNote():
		return Note
	case f.Rule == finding.Regrown && !f.Measure.Hot:
		return Unmeasured
	case f.Rule.IsTuning() && f.Heat.Level != finding.Hot:
		return Obscure
	case mode == settings.Warm, f.Heat.Level == finding.Hot:
		return Shown
	case f.Heat.InLoop() && isTight(f) && isCore(f):
		return Shown
	}
	return byRemedy(f)
}

// byRemedy decides on a cost in code that is neither cold nor hot.
func byRemedy(f *finding.Finding) Reason {
	repeated := f.Heat.InLoop() || f.Heat.FromLoop() && isTight(f)
	switch remedy := f.Remedy; {
	case remedy.Text == "":
		return NoRemedy
	case !remedy.Proven:
		return Conditional
	case remedy.Clarity == finding.Obscure:
		return Obscure
	case remedy.Clarity == finding.AsClear, f.Price.Nanos >= greatSaving, repeated:
		return Shown
	}
	return Longer
}

// isTight reports whether f is a large part of each iteration of the loop that repeats it.
func isTight(f *finding.Finding) bool {
	return !f.Heat.Branch && f.Price.Nanos >= tightShare*f.Heat.Work
}
