package fix

import (
	"go/ast"
	"path/filepath"
	"slices"
)

// nameClashes returns the fixes that must wait because of a name.
//
// A fix picks names that are fresh in the old text, so two fixes may pick the same one. That can
// even compile: the i of a new inner loop would capture the xs[i] written for an outer one. So a
// name that one fix declares may be used by no other.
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
		for node := range ast.Preorder(f.after.syntax) {
			id, ok := node.(*ast.Ident)
			if !ok || id.Obj == nil {
				continue
			}
			users := f.edits.ownersAt(f.after.offset(id.Pos()))
			if users == nil {
				continue
			}
			compare(f.edits.ownersAt(f.after.offset(id.Obj.Pos())), users)
			if id.Obj.Pos() == id.Pos() && f.after.syntax.Scope.Lookup(id.Name) == id.Obj {
				name := packageName{filepath.Dir(f.name), id.Name}
				compare(declared[name], users)
				declared[name] = users
			}
		}
	}
	return waiting
}
