// Package directive reads //perflint: and //nolint comments.
package directive

import (
	"cmp"
	"go/ast"
	"go/token"
	"iter"
	"reflect"
	"slices"
	"sort"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
)

// Analyzer provides a *Set.
var Analyzer = &analysis.Analyzer{
	Name:       "comments",
	Doc:        "read perflint's directives",
	ResultType: reflect.TypeFor[*Set](),
	Run:        func(pass *analysis.Pass) (any, error) { return Read(pass.Fset, pass.Files), nil },
}

// A Directive is a comment and the code that it applies to.
type Directive struct {
	Text
	Comment *ast.Comment

	// Node is the statement, declaration or other syntax that the directive is attached to. It may be
	// nil for a directive that covers only its line.
	Node     ast.Node
	From, To token.Pos // what it covers; zero if it is mistyped or misplaced
}

// covers reports whether d applies to the code at pos.
func (d *Directive) covers(pos token.Pos) bool { return d.From <= pos && pos < d.To }

// A Set holds the directives of one package.
type Set struct {
	all   []*Directive // in order of From, outer before inner
	wider []int        // for each, the nearest earlier one that ends later, or -1
}

// Read finds the directives of files.
func Read(fset *token.FileSet, files []*ast.File) *Set {
	s := new(Set)
	for _, file := range files {
		s.all = append(s.all, readFile(fset.File(file.FileStart), file)...)
	}
	slices.SortStableFunc(s.all, func(a, b *Directive) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(b.To, a.To)) })
	for i, d := range s.all {
		j := i - 1
		for j >= 0 && s.all[j].To <= d.To {
			j = s.wider[j]
		}
		s.wider = append(s.wider, j)
	}
	return s
}

// All returns every directive, faulty ones included.
func (s *Set) All() []*Directive { return s.all }

// In reports whether a directive other than //nolint applies to any of the code from pos to end.
func (s *Set) In(pos, end token.Pos) bool {
	for d := range s.around(pos) {
		if d.Verb != NoLint {
			return true
		}
	}
	i := sort.Search(len(s.all), func(i int) bool { return s.all[i].From > pos })
	for ; i < len(s.all) && s.all[i].From < end; i++ {
		if s.all[i].Verb != NoLint {
			return true
		}
	}
	return false
}

// around yields the directives that cover pos, from the innermost outwards.
func (s *Set) around(pos token.Pos) iter.Seq[*Directive] {
	return func(yield func(*Directive) bool) {
		i := sort.Search(len(s.all), func(i int) bool { return s.all[i].From > pos }) - 1
		for i >= 0 {
			if !s.all[i].covers(pos) {
				i = s.wider[i]
			} else if yield(s.all[i]) {
				i--
			} else {
				return
			}
		}
	}
}

// Ignores reports whether a directive suppresses a finding of rule at pos.
func (s *Set) Ignores(rule finding.Rule, pos token.Pos) bool {
	for d := range s.around(pos) {
		if d.Verb == NoLint || slices.ContainsFunc(d.Names, rule.Matches) {
			return true
		}
	}
	return false
}

// Heat returns the innermost Hot or Cold directive that covers pos, or nil.
func (s *Set) Heat(pos token.Pos) *Directive {
	for d := range s.around(pos) {
		if d.Verb == Hot || d.Verb == Cold {
			return d
		}
	}
	return nil
}

// NoAlloc reports whether fn is marked //perflint:noalloc.
func (s *Set) NoAlloc(fn *ast.FuncDecl) bool {
	for d := range s.around(fn.Pos()) {
		if d.Verb == NoAlloc {
			return true
		}
	}
	return false
}
