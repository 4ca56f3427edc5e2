// Package output writes the findings of a run in each format that perflint offers.
package output

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Report is the outcome of a run.
type Report struct {
	Entries  []Entry // in the order to show them, each once
	Errors   []Error
	MoreWarm int      // findings that -hot=warm would add
	Dir      string   // the working directory
	Notes    []string // for the HTML page, such as how much of a profile matched

	// For SARIF:
	Checks  []*analysis.Analyzer
	Version string // of perflint

	belowTop int // findings that Top dropped
}

// An Entry is a finding that the gate selected.
type Entry struct {
	Package string // its ID, as go/packages spells it
	finding.Finding
}

// An Error is the failure of an analyzer on a package.
type Error struct {
	Package, Analyzer, Message string
}

// Top keeps the n costliest findings, costliest first.
func (r *Report) Top(n int) {
	r.belowTop = max(len(r.Entries)-n, 0)
	r.Entries = ranked(r.Entries)[:len(r.Entries)-r.belowTop]
}

// ranked orders entries by measured share, then by estimate.
func ranked(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(b.Measure.Own(), a.Measure.Own()),
			cmp.Compare(estimate(&b.Finding), estimate(&a.Finding)),
			finding.Compare(a.Finding, b.Finding),
		)
	})
	return entries
}

// estimate weighs a finding without a profile: its price times a guess at how often it is paid.
// Each loop is taken to turn ten times, and deep nests count no more than three loops.
func estimate(f *finding.Finding) float64 {
	turns := 0.01
	switch f.Heat.Level {
	case finding.Warm:
		turns = 1
	case finding.Hot:
		turns = math.Pow(10, float64(min(max(f.Heat.Depth, 1), 3)))
	}
	return max(f.Price.Nanos, 1) * turns
}

// Relative returns file relative to the working directory if it lies below it, else unchanged.
func (r *Report) Relative(file string) string {
	if rel, err := filepath.Rel(r.Dir, file); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return file
}
