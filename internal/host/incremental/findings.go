package incremental

import (
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
)

// In a Record, a finding names a Decl in place of a file, and counts lines and offsets from there.

// adoptFindings gives each Decl in focus its findings.
func (r *Round) adoptFindings(findings []finding.Finding) {
	files := make(map[string]*File, len(r.files))
	for _, f := range r.files {
		files[f.Name] = f
	}
	owned := map[*[]byte][]finding.Finding{} // by the field that is to hold them
	for _, f := range findings {
		if files[f.Span.File] == nil {
			r.untracked = true
			continue
		}
		owner := files[f.Span.File].onLine(f.Span.Start.Line)
		isSpare := f.Rule.IsNote() && !f.Ignored && f.Heat.Level != finding.Hot
		if !r.focus[owner.ID] || isSpare && !owner.Extras.Notes {
			continue
		}
		point := func(d *Decl) string {
			if d != owner && !slices.Contains(owner.Points, d.ID) {
				owner.Points = append(owner.Points, d.ID)
			}
			return d.ID
		}
		f = f.Moved(-owner.Line, func(s finding.Span) finding.Span {
			if file := files[s.File]; file != nil {
				d := file.onLine(s.Start.Line)
				return shifted(s, point(d), -d.Line)
			}
			return s
		}, func(e finding.Edit) finding.Edit {
			d := files[e.File].at(e.Start)
			return finding.Edit{File: point(d), Start: e.Start - d.Start, End: e.End - d.Start, New: e.New}
		})
		field := &owner.Findings
		if isSpare {
			field = &owner.Spare
		}
		owned[field] = append(owned[field], f)
	}
	for field, findings := range owned {
		*field = codec.Encode(&findings)
	}
}

func shifted(s finding.Span, file string, lines int) finding.Span {
	s.File, s.Start.Line, s.End.Line = file, s.Start.Line+lines, s.End.Line+lines
	return s
}

// Findings returns the sorted findings in the files that the host wants, with some of the spare notes.
func (u *Update) Findings(notes Notes) (all []finding.Finding) {
	paths := make(map[string]string, len(u.files))
	for _, f := range u.files {
		paths[filepath.Base(f.Name)] = f.Name
	}
	span := func(s finding.Span) finding.Span {
		if d := u.now.decls[s.File]; d != nil {
			return shifted(s, paths[d.fileName()], d.Line)
		}
		return s
	}
	edit := func(e finding.Edit) finding.Edit {
		d := u.now.decls[e.File]
		return finding.Edit{File: paths[d.fileName()], Start: e.Start + d.Start, End: e.End + d.Start, New: e.New}
	}
	found := u.decodeFindings(notes)
	count := 0
	for _, findings := range found {
		count += len(findings)
	}
	all = slices.Grow(all, count)
	for _, file := range slices.SortedFunc(slices.Values(u.files), compareNames) {
		for _, d := range file.Decls {
			first := len(all)
			for _, f := range found[d] {
				all = append(all, f.Moved(d.Line, span, edit))
			}
			if d.Spare != nil { // without them, each Decl has its findings in order
				slices.SortStableFunc(all[first:], finding.Compare)
			}
		}
	}
	return all
}

// AllFacts returns all the facts about the package and its objects.
func (r *Record) AllFacts() []Fact {
	facts := slices.Clone(r.Facts)
	for _, f := range r.Files {
		for _, d := range f.Decls {
			facts = append(facts, d.Facts...)
		}
	}
	return facts
}
