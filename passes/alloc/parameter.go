package alloc

import (
	"cmp"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// parameters notes which parameters escape, if the callers that would pay for it may be out of sight.
// Those that do not get a note too, so that the guard can tell a change from a new parameter.
func (n *noter) parameters() {
	if n.Object == nil || !isPublic(n.Object) {
		return
	}
	for i, v := range typed.Inputs(n.Object) {
		if !canPointToStack(v.Type()) || n.Model.VarEscapes(v) != model.No { // then its own site has a note
			continue
		}
		name := "the parameter " + v.Name()
		if v.Kind() == types.RecvVar {
			name = "the receiver " + v.Name()
		}
		note := check.Cost{
			Rule: parameterRule, Node: model.Span{From: v.Pos(), To: v.Pos() + token.Pos(len(v.Name()))},
			Subject: cmp.Or(v.Name(), "_") + " " + n.Model.TypeName(withoutNames(v.Type())),
		}
		switch kept, reason := n.Keeps(i); {
		case kept == model.No:
			note.What = name + " does not escape"
		case reason.Text == "":
			continue
		case reason.Move == flow.Returned && n.Model.Inlinable(n.Object):
			continue // what holds it may stay on the caller's stack
		default:
			note.What, note.Why, note.Related = "callers must put on the heap what they pass as "+name, reason.Text, reason.Path
		}
		n.Record(note)
	}
}

// isPublic reports whether other packages can call fn by its name.
func isPublic(fn *types.Func) bool {
	if receiver := fn.Signature().Recv(); receiver != nil {
		if name := typed.Name(receiver.Type()); name == nil || !name.Exported() {
			return false
		}
	}
	return fn.Exported() && fn.Pkg().Name() != "main"
}

// canPointToStack reports whether callers commonly make an argument of type t on their stacks.
func canPointToStack(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Signature:
		return true
	}
	return false
}
