package incremental

import (
	"go/token"
	"go/types"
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
	// A cycle of initialization could pass through a body that is missing.
	for id := range r.edited {
		for _, member := range r.now.cycleOf(r.now.decls[id]).members {
			if !r.inView(member) {
				return false
			}
		}
	}
	return !r.leavesImportUnused()
}
