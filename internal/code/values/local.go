package values

import (
	"go/ast"
	"go/constant"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/perflint/perflint/internal/code/is"
)

// Origin returns the expression that computed the value of the local variable e. It returns e
// itself if e is anything else, or if that depends on the path taken.
func (v *Values) Origin(e ast.Expr) ast.Expr {
	if e = ast.Unparen(e); v.isLocal(e) {
		if f := v.functionAt(e.Pos()); f.origins[f.values[e]] != nil {
			return f.origins[f.values[e]]
		}
	}
	return e
}

// Constant returns the value of a constant, or of a local variable that holds one at e, or else nil.
func (v *Values) Constant(e ast.Expr) constant.Value {
	if e = ast.Unparen(e); v.isAssignedLocally(e) {
		if c, ok := v.functionAt(e.Pos()).values[e].(*ssa.Const); ok {
			return c.Value
		}
	}
	return v.info.Types[e].Value
}

// isAssignedLocally reports whether e is a local variable whose declaration gives it a value of its
// own. Parameters and range variables are not worth building a function for.
func (v *Values) isAssignedLocally(e ast.Expr) bool {
	if !v.isLocal(e) {
		return false
	}
	_, ok := v.effects.Initializer(v.effects.Var(e))
	return ok
}

// Uses returns the reads of local variables that see the value of e, in order. It fails if the value
// may be read elsewhere too: through memory, a closure, or a variable that also has other values.
func (v *Values) Uses(e ast.Expr) ([]inspector.Cursor, bool) {
	f := v.functionAt(e.Pos())
	value := f.values[ast.Unparen(e)]
	if value == nil || value.Referrers() == nil {
		return nil, false
	}
	var uses []inspector.Cursor
	var consumers []ssa.Instruction
	for work := []ssa.Value{value}; len(work) > 0; work = work[1:] {
		uses = append(uses, f.mentions[work[0]]...)
		for _, instruction := range *work[0].Referrers() {
			switch instruction.(type) {
			case *ssa.DebugRef:
			case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType: // a variable of another type may hold it
				work = append(work, instruction.(ssa.Value))
			default:
				consumers = append(consumers, instruction)
			}
		}
	}
	slices.SortFunc(uses, func(a, b inspector.Cursor) int { return int(a.Index() - b.Index()) })
	hides := func(instruction ssa.Instruction) bool {
		switch instruction := instruction.(type) {
		case *ssa.Phi:
			return true
		case *ssa.Store: // unless a use does it, as in T{field: x}
			return !slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return is.Inside(instruction.Pos(), use.Parent().Node()) })
		case *ssa.Return:
			return !slices.ContainsFunc(uses, is.InReturn)
		}
		return len(uses) == 0 && !is.Inside(instruction.Pos(), e) // e may fill in what it creates
	}
	return uses, !slices.ContainsFunc(consumers, hides)
}

// OnlyMeasured returns the calls of len, if they are all that uses the value of the expression at c.
func (v *Values) OnlyMeasured(c inspector.Cursor) ([]inspector.Cursor, bool) {
	uses := []inspector.Cursor{c}
	if kind := c.ParentEdgeKind(); kind == edge.AssignStmt_Rhs || kind == edge.ValueSpec_Values {
		var complete bool
		if uses, complete = v.Uses(c.Node().(ast.Expr)); !complete {
			return nil, false
		}
	}
	for i, use := range uses {
		if uses[i] = use.Parent(); use.ParentEdgeKind() != edge.CallExpr_Args || v.effects.Builtin(uses[i].Node().(ast.Expr)) != "len" {
			return nil, false
		}
	}
	return uses, len(uses) > 0
}

// OnlyOnFailure returns the uses of the value of e, if e is not cold and all of them are.
func (v *Values) OnlyOnFailure(e ast.Expr) ([]inspector.Cursor, bool) {
	uses, complete := v.Uses(e)
	isWarm := func(use inspector.Cursor) bool { return !v.paths.At(use.Node().Pos()).Cold }
	allCold := complete && len(uses) > 0 && !slices.ContainsFunc(uses, isWarm)
	return uses, allCold && !v.paths.At(e.Pos()).Cold
}
