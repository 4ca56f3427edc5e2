package incremental

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// A Round is one analysis of the package, or of part of it.
type Round struct {
	*Update
	Syntax []*ast.File

	fset  *token.FileSet
	index map[*token.File]int // into Syntax and files

	// These are set by Parse.
	selection *selection
	declarers map[string][]located
	hasLines  []sync.Once
}

// Begin starts a whole round on the parsed sources.
func (u *Update) Begin(fset *token.FileSet, syntax []*ast.File) *Round {
	u.files, u.focus = make([]*File, len(syntax)), set{}
	for i, file := range syntax {
		u.files[i] = split(u.sources[i], file)
	}
	r := &Round{Update: u, Syntax: syntax, fset: fset}
	r.locate()
	r.markSkipped()
	u.now = newGraph(u.files)
	u.focusOnAll()
	return r
}

func (r *Round) locate() {
	r.index = make(map[*token.File]int, len(r.Syntax))
	for i, file := range r.Syntax {
		r.index[r.fset.File(file.FileStart)] = i
	}
}

// Size estimates the bytes of source that there are to type-check.
func (r *Round) Size() (bytes int) {
	const signature = 120
	for _, file := range r.Syntax {
		for _, decl := range file.Decls {
			if r.Hides(decl) {
				bytes += signature
			} else {
				bytes += int(decl.End() - decl.Pos())
			}
		}
	}
	return bytes
}

// offsetIn returns how far pos is from the start of the Decl that holds it.
func (r *Round) offsetIn(d *Decl, pos token.Pos) int { return r.fset.File(pos).Offset(pos) - d.Start }

// declAt returns the Decl that holds pos.
func (r *Round) declAt(pos token.Pos) *Decl {
	file := r.fset.File(pos)
	return r.files[r.index[file]].at(file.Offset(pos))
}

// Hides reports whether decl is outside the view. A function that shares a line
// with another declaration never is.
func (r *Round) Hides(decl ast.Decl) bool {
	d := r.declAt(decl.Pos())
	return !r.inView(d) && (d.isFunc() || !is.A[*ast.FuncDecl](decl))
}

func (u *Update) inView(d *Decl) bool { return u.inFocus(d) || u.view.has(d) }

// hidden returns the Decl of a function of the package if it is outside the view, or else nil.
func (r *Round) hidden(fn *types.Func) *Decl {
	if !fn.Pos().IsValid() {
		return nil
	}
	d := r.declAt(fn.Pos())
	if !d.isFunc() || d.Skipped || r.inView(d) {
		return nil
	}
	if !slices.Contains(d.Defines, nameOf(fn)) { // it is the method of an interface in the signature
		return nil
	}
	return d
}

// Recall returns a fact about a function that the survey hides, by the name of its type, or nil.
func (r *Round) Recall(fn *types.Func, name string) []byte {
	for _, fact := range r.hidden(fn).Told {
		if fact.Name == name {
			return fact.Data
		}
	}
	return nil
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
	part := &survey.Part{
		Covers: r.Covers, Shows: func(pos token.Pos) bool { return r.host.Wants(r.fset.File(pos).Name()) }, Notes: r.notesOutside,
		Answers: r.next.Answers, FilesChanged: r.next.OtherFiles != r.host.OtherFiles, ImportAnswers: r.next.ImportAnswers,
	}
	if !r.Whole() {
		part.Hides = func(fn *types.Func) bool { return r.hidden(fn) != nil }
	}
	return part
}
