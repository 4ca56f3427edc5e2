// Package output writes the findings of a run in each format that perflint offers.
package output

import (
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
)

// A Report is the outcome of a run.
type Report struct {
	Entries  []Entry // in the order to show them, each once
	Errors   []Error
	MoreWarm int          // findings that -hot=warm would add
	Dir      string       // the working directory
	Notes    []string     // for the HTML page, such as how much of a profile matched
	Account  *Account     // under -bench or -profile
	Diffs    []guard.Diff // of hot functions, for Markdown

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

// ranked returns entries with the most important first.
func ranked(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b Entry) int { return finding.ByImportance(&a.Finding, &b.Finding) })
	return entries
}

// writtenSteps returns the related positions of f for a format that shows it where it is written.
// The first then tells the place that a //line directive gives it, if that is another.
func writtenSteps(f *finding.Finding) (steps []finding.Step) {
	if f.Written() != f.Span {
		at := fmt.Sprintf("%s:%d", filepath.Base(f.Span.File), f.Span.Start.Line)
		steps = append(steps, finding.Step{Span: f.Written(), Message: "a //line directive calls this " + at})
	}
	for _, step := range f.Related {
		steps = append(steps, finding.Step{Span: step.Written(), Message: step.Message})
	}
	return steps
}

// Relative returns file relative to the working directory if it lies below it, else unchanged.
func (r *Report) Relative(file string) string {
	if rel, err := filepath.Rel(r.Dir, file); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return file
}
