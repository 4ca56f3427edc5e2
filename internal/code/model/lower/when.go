package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/model/flow"
)

// when says when the code at pos runs, in terms of the top-level function.
func (l *lowerer) when(pos token.Pos) flow.When {
	at := l.Paths.At(pos)
	w := flow.When{Cold: at.Cold, Always: at.Always, Ending: l.returns.created}
	if l.inBranch && !at.Always { // not if all other branches fail
		w.Branches = 1
	}
	if at.Exits {
		w.Ending = flow.Exits
	} else if at.Fails && l.canFail() {
		w.Ending = flow.Fails
	}
	// To make an error, or its text, is the normal path of a function that does nothing else.
	if l.entry.Cold && w.Ending == flow.Returns {
		w.Cold, w.Always = false, l.Paths.AlwaysFollows(l.start, pos)
	}
	return w
}

// canFail reports whether an error that is returned here tells a caller of the top-level function
// that the call has failed.
func (l *lowerer) canFail() bool { return l.returns.parent == nil && !l.entry.Fails }

// onFailure returns how the top-level function ends if call returns an error.
func (l *lowerer) onFailure(call *ast.CallExpr, callee *types.Signature) flow.Ending {
	switch {
	case !endsWithInterface(callee) || !l.Paths.Propagates(call):
		return flow.Returns
	case !endsWithInterface(l.returns.sig):
		return flow.Exits // there is no other way to fail
	case l.canFail():
		return flow.Fails
	}
	return flow.Returns
}

func endsWithInterface(sig *types.Signature) bool {
	return sig != nil && sig.Results().Len() > 0 && types.IsInterface(sig.Results().At(sig.Results().Len()-1).Type())
}

// endLiterals refines the endings in the literals that a variable holds and that are only called:
//
//	fail := func(why string) error { return &Error{why} }
//	if bad { return fail("bad") }
func (l *lowerer) endLiterals() {
	type endings struct {
		calls             int
		always, ifItFails flow.Ending
	}
	byCell := map[flow.ID]endings{}
	for _, call := range l.Calls {
		if v := call.Callee.Value; call.Method == "" && v.Kind == flow.Alias {
			e, seen := byCell[flow.ID(v.Ref)]
			if !seen {
				e = endings{0, flow.Exits, flow.Exits}
			}
			byCell[flow.ID(v.Ref)] = endings{e.calls + 1, min(e.always, call.Ending), min(e.ifItFails, max(call.Ending, call.OnFailure))}
		}
	}
	byScope := map[flow.ScopeID]endings{}
	for _, v := range l.ordered {
		c, e := &l.Cells[v.cell], byCell[v.cell]
		holdsLiteral := !c.Rebound && len(c.Values) == 1 && c.Values[0].Kind == flow.Lambda
		if holdsLiteral && e.calls == v.reads && e.ifItFails != flow.Returns {
			byScope[flow.ScopeID(c.Values[0].Ref)] = e
		}
	}
	if len(byScope) == 0 {
		return
	}
	refine := func(w *flow.When, scope flow.ScopeID, node ast.Node) {
		if e, ok := byScope[scope]; ok {
			if w.Ending = max(w.Ending, e.always); l.Paths.At(node.Pos()).Fails {
				w.Ending = max(w.Ending, e.ifItFails)
			}
			w.Cold = w.Cold || w.Ending != flow.Returns
		}
	}
	for i := range l.Sites {
		refine(&l.Sites[i].When, l.Sites[i].Scope, l.Sites[i].Source.Node)
	}
	for i := range l.Calls {
		refine(&l.Calls[i].When, l.Calls[i].Scope, l.Calls[i].Node)
	}
}
