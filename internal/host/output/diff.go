package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A hunk is a run of lines that a fix replaces.
type hunk struct {
	File    string   `json:"-"`
	Line    int      `json:"line"` // of the first line removed, or of the one after those added
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

// hunks describes a fix by lines. Its work depends on the size of the edits, not of their file,
// which may have thousands of fixes. It returns nil if the file no longer fits the edits.
func (s sources) hunks(fix *finding.Fix) []hunk {
	edits := sortedEdits(fix)
	var hunks []hunk
	for len(edits) > 0 {
		name, src := edits[0].File, s.get(edits[0].File)
		first := src.lineAt(edits[0].Start)
		last, done := first, src.offset(first)
		var text strings.Builder
		for ; len(edits) > 0 && edits[0].File == name && src.lineAt(edits[0].Start) <= last; edits = edits[1:] {
			e := edits[0]
			if e.Start < done || e.End < e.Start || e.End > len(src.text) {
				return nil
			}
			text.WriteString(src.text[done:e.Start] + e.New)
			last, done = src.lineAt(e.End), e.End
		}
		end := src.offset(last + 1)
		text.WriteString(src.text[done:end])
		// A fix may rewrite the imports to themselves, so that it conflicts with another that changes them.
		if h := newHunk(name, first, src.text[src.offset(first):end], text.String()); len(h.Removed)+len(h.Added) > 0 {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

func sortedEdits(fix *finding.Fix) []finding.Edit {
	return slices.SortedStableFunc(slices.Values(fix.Edits), func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Start-b.Start, a.End-b.End)
	})
}

// newHunk leaves out the lines that the old and the new text begin or end with alike.
func newHunk(file string, line int, before, after string) hunk {
	h := hunk{file, line, splitLines(before), splitLines(after)}
	for len(h.Removed) > 0 && len(h.Added) > 0 {
		r, a := len(h.Removed)-1, len(h.Added)-1
		switch {
		case h.Removed[r] == h.Added[a]:
			h.Removed, h.Added = h.Removed[:r], h.Added[:a]
		case h.Removed[0] == h.Added[0]:
			h.Line, h.Removed, h.Added = h.Line+1, h.Removed[1:], h.Added[1:]
		default:
			return h
		}
	}
	return h
}

func splitLines(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
