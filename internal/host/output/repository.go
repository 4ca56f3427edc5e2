package output

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/modtree"
)

// A repository spells positions as code hosts want them.
type repository struct {
	root  string
	files sources
}

// repository returns the git work tree around the working directory, or else that directory.
func (r *Report) repository() repository {
	for dir := range modtree.Upwards(r.Dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return repository{dir, sources{}}
		}
	}
	return repository{r.Dir, sources{}}
}

// path returns the name of a file with slashes, relative to the root if it is inside.
func (r repository) path(file string) (path string, inside bool) {
	if rel, err := filepath.Rel(r.root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return filepath.ToSlash(file), false
}

// A region counts lines and UTF-16 columns from 1. It ends before EndColumn. Its columns are 0 if
// a //line directive gives none.
type region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn,omitempty"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn,omitempty"`
}

func (r repository) region(span finding.Span) region {
	start, end := span.Start, span.End
	if end.Line < start.Line || end.Line == start.Line && end.Column < start.Column {
		end = start // a //line directive lies between them
	}
	at := region{StartLine: max(start.Line, 1), EndLine: max(end.Line, 1)}
	if start.Column > 0 && end.Column > 0 {
		at.StartColumn, at.EndColumn = r.column(span.File, start), r.column(span.File, end)
	}
	return at
}

func (r repository) column(file string, at finding.Position) int {
	for _, line := range r.files.get(file).lines(at.Line, at.Line) {
		if at.Column-1 <= len(line) {
			return 1 + utf16Len(strings.TrimPrefix(line[:at.Column-1], "\uFEFF"))
		}
	}
	return at.Column
}

func utf16Len(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
