package incremental

import (
	"go/token"
	"go/types"
	"slices"
)

// SeesAllErrors reports whether a whole analysis would find no type error beyond those that this
// round found at the given positions.
func (r *Round) SeesAllErrors(pkg *types.Package, info *types.Info, errors []token.Pos) bool {
	for _, pos := range errors {
		if d := r.declAt(pos); !r.edited[d.ID] || !d.isFunc() || r.offsetIn(d, pos) < d.Open-d.Start {
			return false
		}
	}
	r.resetFocus()
	r.readSyntax(pkg, info)
	r.now = newGraph(r.files)
	// A cycle of initialization could pass through a body that is missing.
	isHidden := func(name string) bool { return r.now.definers[name] != nil && !r.view[r.now.definers[name].ID] }
	for id := range r.edited {
		if slices.ContainsFunc(r.now.decls[id].Refs, isHidden) {
			return false
		}
	}
	return !r.leavesImportUnused()
}
