package incremental

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// Text returns source number i as this round is to parse it. Bodies outside the view are blanked
// out, so that all else keeps its position.
func (u *Update) Text(i int) []byte {
	content := u.sources[i].Content
	if u.Whole() {
		return content
	}
	text := slices.Clone(content)
	for _, d := range u.files[i].Decls {
		if d.isFunc() && !u.view[d.ID] {
			blank(text[d.Open+1 : d.Close])
		}
	}
	return text
}

var spaces = bytes.Repeat([]byte(" "), 256)

func blank(text []byte) {
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		for len(line) > 0 {
			line = line[copy(line, spaces):]
		}
	}
}

// A Round is one analysis of the package, or of part of it.
type Round struct {
	*Update
	fset   *token.FileSet
	syntax []*ast.File
	index  map[*token.File]int // into syntax and files
	byID   map[string]token.Pos
}

// Begin starts a round on the parsed texts.
func (u *Update) Begin(fset *token.FileSet, syntax []*ast.File) *Round {
	if u.Whole() {
		u.files, u.focus = make([]*File, len(syntax)), set{}
		for i, file := range syntax {
			u.files[i] = split(u.sources[i], file)
		}
	}
	r := &Round{u, fset, syntax, map[*token.File]int{}, map[string]token.Pos{}}
	for i, file := range syntax {
		r.index[fset.File(file.FileStart)] = i
		for _, d := range u.files[i].Decls {
			r.byID[d.ID] = file.FileStart + token.Pos(d.Start)
		}
	}
	if u.Whole() {
		r.markSkipped()
		u.now = newGraph(u.files)
		for id, d := range u.now.decls {
			u.focus[id] = !d.Skipped
		}
		u.view = u.focus
	}
	return r
}

// declAt returns the Decl that holds pos.
func (r *Round) declAt(pos token.Pos) *Decl {
	file := r.fset.File(pos)
	return r.files[r.index[file]].at(file.Offset(pos))
}

// Hides reports whether decl is outside the view. A function that shares a line
// with another declaration never is.
func (r *Round) Hides(decl ast.Decl) bool {
	d := r.declAt(decl.Pos())
	return !r.view[d.ID] && (d.isFunc() || !is.A[*ast.FuncDecl](decl))
}

// KnowsImports reports whether the view shows which imports of the file around pos are used.
func (r *Round) KnowsImports(pos token.Pos) bool {
	f := r.files[r.index[r.fset.File(pos)]]
	return r.Whole() && !slices.ContainsFunc(f.Decls, func(d *Decl) bool { return d.Skipped })
}

// Covers reports whether the declaration at pos is in focus.
func (r *Round) Covers(pos token.Pos) bool { return pos.IsValid() && r.focus[r.declAt(pos).ID] }

// Part describes the focus to the survey.
func (r *Round) Part() *survey.Part {
	changed := r.next.OtherFiles != r.host.OtherFiles
	index := sync.OnceValue(r.indexNotes)
	return &survey.Part{
		Covers: r.Covers, Answers: r.next.Answers, FilesChanged: changed,
		Notes: func(table, key string) []survey.Note { return index().find(table, key) },
	}
}
