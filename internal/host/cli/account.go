package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
)

// account makes a report under -bench or -profile add up. It gives a note to each hot line that has
// no entry yet, and divides the profiles by what the report then offers.
func (c *command) account(report *output.Report, packages []driver.Package) error {
	p := &c.profiling
	if p.measured == nil {
		return nil
	}
	var shown, silenced []*finding.Finding
	for i := range packages {
		g, err := c.gateFor(&packages[i])
		if err != nil {
			return err
		}
		for _, v := range g.Judge(packages[i].Findings) {
			switch v.Hidden {
			case gate.Shown:
				shown = append(shown, &v.Finding)
			case gate.Disabled, gate.Excluded, gate.Ignored, gate.Accepted:
				silenced = append(silenced, &v.Finding)
			}
		}
	}
	owners := ownersOf(packages)
	shares := p.measured.Account(profile.Report{
		Shown: shown, Silenced: silenced,
		Covers: func(file string) bool { return owners[file] != nil },
		Wants: func(note *finding.Finding) bool {
			if c.adopt.revision != nil {
				return false // a profile cannot say that an allocation is new
			}
			s, err := c.settings.For(owners[note.Span.File].Dir)
			return err == nil && s.Enabled(note.Rule) && !s.Excluded(note.Span.File)
		},
	})
	for _, note := range shares.Notes {
		entry := output.Entry{Package: owners[note.Span.File].ID, Finding: note}
		at, _ := slices.BinarySearchFunc(report.Entries, entry, func(a, b output.Entry) int {
			return cmp.Or(cmp.Compare(a.Package, b.Package), finding.Compare(a.Finding, b.Finding))
		})
		report.Entries = slices.Insert(report.Entries, at, entry)
	}
	if note, ok := unnamedNote(shares.UnnamedPackages); ok {
		p.notes = append(p.notes, note)
		report.Notes = p.notes
	}
	report.Account = p.benchmarked()
	if p.measured.Has(shares.Metric) {
		report.Account.Shares, p.lastLine = &shares, shares.String()
	}
	return nil
}

// noteUnnamed points to the hot packages that a run without a report has left out.
func (c *command) noteUnnamed(packages []driver.Package) {
	if c.profiling.measured == nil {
		return
	}
	owners := ownersOf(packages)
	unnamed := c.profiling.measured.HotOutside(func(file string) bool { return owners[file] != nil })
	if note, ok := unnamedNote(unnamed); ok {
		c.note(note)
	}
}

func unnamedNote(packages []string) (note string, ok bool) {
	return "to see the other hot lines, name these packages too: " + strings.Join(packages, " "), len(packages) > 0
}

// ownersOf returns the package of each file.
func ownersOf(packages []driver.Package) map[string]*driver.Package {
	owners := map[string]*driver.Package{}
	for i, pkg := range packages {
		for _, file := range pkg.Files {
			owners[file.Name] = &packages[i]
		}
	}
	return owners
}
