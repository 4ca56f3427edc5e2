package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// closure advises on a closure that is on the heap only because it is passed on.
//
//	walk(func(n *Node) { sum += n.size })      v := pool.Get().(*summer) // New sets v.visit = v.add
//	                                           walk(v.visit)
func (t *tuner) closure(s site) advice {
	callee, isPassed := first(t.uses(s.at), passed)
	if !isPassed || t.Graph.Escapes(s.Site.Cell) != model.Yes || !t.isTemporary(s.at) {
		return advice{}
	}
	state, moved := t.captures(s)
	if method, ok := s.Node.(*ast.SelectorExpr); ok {
		state = []string{model.Text(method.X)}
	}
	if len(state) == 0 {
		return advice{}
	}
	call, _, _ := t.callOf(callee)
	return advice{rule: closureRule, also: moved, remedy: fmt.Sprintf("keep %s in a struct from a sync.Pool, together with a func that is bound to that struct once, "+
		"if %s is done with it when it returns", check.List(state), t.Model.CalleeName(call.Node()))}
}

// nextState advises on a method value that a method returns as a func of its own signature, as the states of a lexer do.
//
//	return l.lexText      return (*lexer).lexText
func (t *tuner) nextState(s site) advice {
	method, ok := s.Node.(*ast.SelectorExpr)
	signature := t.Object.Signature()
	if !ok || signature.Recv() == nil || t.Effects.Var(method.X) != signature.Recv() || s.at.ParentEdgeKind() != edge.ReturnStmt_Results {
		return advice{}
	}
	state := signature.Results().At(0).Type()
	if typed.Name(state) == nil || !types.Identical(state.Underlying(), signature) {
		return advice{}
	}
	return advice{rule: closureRule, remedy: fmt.Sprintf("let %s take a %s as its first parameter, and return (%[2]s).%s, if all code that calls a %[1]s has %[4]s at hand",
		t.Model.TypeName(state), t.Model.TypeName(signature.Recv().Type()), method.Sel.Name, model.Text(method.X))}
}

// closureInField advises on a func literal that replaces the one in a field of the owner.
//
//	q.next = func() *node { ... at ... }      q.at = at // and next is a method
func (t *tuner) closureInField(s site) advice {
	field, ok := idiom.Target(s.at).(*ast.SelectorExpr)
	if !ok || s.Kind != flow.Closure || t.owner == nil || t.Effects.Var(field.X) != t.owner || field.Sel.IsExported() {
		return advice{}
	}
	state, moved := t.captures(s)
	if state = slices.DeleteFunc(state, func(name string) bool { return name == t.owner.Name() }); len(state) == 0 {
		return advice{}
	}
	return advice{rule: closureRule, also: moved, remedy: fmt.Sprintf("keep %s in fields of %s, and make the literal a method that is called in place of %s, "+
		"if no code calls an earlier one once it is replaced", check.List(state), t.ownerName(), field.Sel.Name)}
}

// captures names the variables of a closure, and lists the declarations of those that it moves to the heap.
func (t *tuner) captures(s site) (names []string, moved []ast.Node) {
	for _, v := range s.Site.Source.Captures {
		if def, ok := t.Effects.Def(v); ok {
			names = append(names, v.Name())
			if t.Effects.Access(v).Has(effects.Written | effects.Addressed) {
				moved = append(moved, def.Node())
			}
		}
	}
	return names, moved
}
