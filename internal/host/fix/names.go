package fix

import (
	"go/ast"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/findings/finding"
)

// nameClashes returns the fixes that must wait because of a name.
//
// A fix picks names that are fresh in the old text, so two fixes may pick the same one. That can
// even compile: the i of a new inner loop would capture the xs[i] written for an outer one. So a
// name that one fix declares may be used by no other. Nor may one whose declaration it removes,
// which would then mean something further out.
func nameClashes(files []*file) map[int]bool {
	waiting := map[int]bool{}
	compare := func(declarers, users []int) {
		if declarers == nil || slices.Equal(declarers, users) {
			return
		}
		first := min(declarers[0], users[0])
		for _, owner := range slices.Concat(declarers, users) {
			if owner != first {
				waiting[owner] = true
			}
		}
	}
	type packageName struct{ dir, name string }
	declared := map[packageName][]int{}
	for _, f := range files {
		for removers, users := range f.removedNames() {
			compare(removers, users)
		}
		for node := range ast.Preorder(f.after.syntax) {
			id, ok := node.(*ast.Ident)
			if !ok || id.Obj == nil {
				continue
			}
			users := f.edits.ownersAt(f.after.offset(id.Pos()))
			if users == nil {
				continue
			}
			declarers := f.edits.ownersAt(f.after.offset(id.Obj.Pos()))
			isGlobal := f.after.syntax.Scope.Lookup(id.Name) == id.Obj
			if sharesHelper := isGlobal && slices.Contains(declarers, users[0]); !sharesHelper {
				compare(declarers, users)
			}
			if id.Obj.Pos() == id.Pos() && isGlobal {
				name := packageName{filepath.Dir(f.name), id.Name}
				if id.Obj.Kind == ast.Fun || id.Obj.Kind == ast.Typ { // a second copy of a helper waits, and then finds the first
					text := packageName{name.dir, string(f.after.text[f.after.offset(id.End()):f.after.offset(id.Obj.Decl.(ast.Node).End())])}
					compare(declared[text], users)
					declared[text] = users
				}
				compare(declared[name], users)
				declared[name] = users
			}
		}
	}
	return waiting
}

// removedNames pairs the fixes that remove a local declaration with those whose new text, in the same
// top-level declaration, has its name.
func (f *file) removedNames() iter.Seq2[[]int, []int] {
	return func(yield func(removers, users []int) bool) {
		for _, decl := range f.before.syntax.Decls {
			inside := f.edits.touching(finding.Edit{Start: f.before.offset(decl.Pos()), End: f.before.offset(decl.End())})
			if len(inside) < 2 {
				continue
			}
			removers := map[string][]int{}
			for node := range ast.Preorder(decl) {
				if id, ok := node.(*ast.Ident); ok && id.Obj != nil && id.Obj.Pos() == id.Pos() {
					inName := f.before.offset(id.Pos())
					for _, e := range inside.touching(finding.Edit{Start: inName, End: inName}) {
						if inName < e.End {
							removers[id.Name] = e.owners
						}
					}
				}
			}
			for _, e := range inside {
				for word := range strings.FieldsFuncSeq(e.New, isNoLetter) {
					if owners := removers[word]; owners != nil && !yield(owners, e.owners) {
						return
					}
				}
			}
		}
	}
}

func isNoLetter(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
