package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// smallestPooled is the size below which an object is allocated faster than a sync.Pool hands it out.
const smallestPooled = 16

// ifNotKept is the condition for reusing what seems to be temporary.
func (t *tuner) ifNotKept(at inspector.Cursor) string {
	return ", if nothing keeps it once " + t.functionAround(at) + " returns and the pool may hold its memory"
}

// functionAround names the innermost function around at.
func (t *tuner) functionAround(at inspector.Cursor) string {
	if fn, _ := effects.Func(at); is.A[*ast.FuncLit](fn.Node()) {
		return "the func literal"
	}
	return t.Object.Name()
}

// scratch advises on storage that is on the heap though it seems to serve only this call.
func (t *tuner) scratch(s site) advice {
	made, size := s.Site.Source.Type, t.Size(s.Site)
	if is.A[*types.Chan](typed.Core(made)) && s.Kind == flow.Literal {
		return t.scratchChannel(s)
	}
	switch {
	case t.Graph.Escapes(s.Site.Cell) != model.Yes:
		return advice{}
	case s.Kind == flow.Variable && t.Explain(s.Site.Cell).Captured:
		return advice{} // the closure has the advice
	case !t.isTemporary(s.at):
		return advice{}
	}
	name := t.Model.TypeName(made)
	if size > 0 && size < smallestPooled {
		if s.Site.Source.Var != nil && s.Site.Source.Var.Kind() != types.LocalVar {
			return advice{}
		}
		return advice{rule: scratchRule, remedy: fmt.Sprintf("let the callers of %s pass room for it, if they can use the same for many calls and no callee keeps it", t.Object.Name())}
	}
	remedy := "take a *" + name + " from a sync.Pool, set it anew and put it back"
	if s.Kind == flow.Literal && !s.Site.Source.Pointer {
		remedy = "take a *" + name + " from a sync.Pool, and put it back emptied with [:0]"
		if is.A[*types.Map](typed.Core(made)) {
			remedy = "take a " + name + " from a sync.Pool, and put it back emptied with clear"
		}
	}
	return advice{rule: scratchRule, remedy: remedy + t.ifNotKept(s.at), also: t.fills(s)}
}

// fills lists the stores into a new map and the appends to a new slice, which reuse makes free too.
func (t *tuner) fills(s site) (fills []ast.Node) {
	v := t.Effects.Var(idiom.Target(s.at))
	if !is.Local(v) {
		return nil
	}
	for _, u := range t.Effects.Uses(v) {
		parent := u.Ident.Parent()
		call, isCall := parent.Node().(*ast.CallExpr)
		isStore := u.Ident.ParentEdgeKind() == edge.IndexExpr_X && parent.ParentEdgeKind() == edge.AssignStmt_Lhs
		if isStore && is.A[*types.Map](typed.Core(v.Type())) || isCall && t.Effects.Extends(call) {
			fills = append(fills, parent.Node())
		}
	}
	return fills
}

// scratchCopy advises on an append that joins a field and other elements for this call.
func (t *tuner) scratchCopy(s site) advice {
	call, ok := s.Node.(*ast.CallExpr)
	if !ok || !t.copiesField(s.at) || !t.isTemporary(s.at) {
		return advice{}
	}
	return advice{
		rule: scratchRule, what: "append may copy " + model.Text(call.Args[0]),
		remedy: "append both to a *" + t.Model.TypeName(t.typeAt(s.at)) + " from a sync.Pool" + t.ifNotKept(s.at),
	}
}

// replaced advises on a map or a slice that takes the place of the one in a field of an input.
//
//	r.header = make(header)      clear(r.header)
func (t *tuner) replaced(s site) advice {
	empty := "[:0]"
	if is.A[*types.Map](typed.Core(t.typeAt(s.at))) {
		empty = "clear"
	}
	// An unexported function mostly fills a new object.
	at, isStored := first(t.uses(s.at), stored)
	if !isStored || !t.Object.Exported() || t.Effects.Builtin(asExpr(s.Node)) != "make" || is.A[*types.Chan](typed.Core(t.typeAt(s.at))) {
		return advice{}
	}
	field, ok := idiom.Target(at).(*ast.SelectorExpr)
	if !ok || !t.Paths.At(field.Pos()).Always || !slices.Contains(typed.Inputs(t.Object), t.Effects.Var(field.X)) || !t.TypesInfo.Selections[field].Indirect() {
		return advice{}
	}
	return advice{rule: scratchRule, also: t.fills(s), remedy: fmt.Sprintf("empty %s with %s and use it again when it has room, if callers pass the same %s many times and keep nothing of the old one",
		model.Text(field), empty, model.Text(field.X))}
}

// scratchChannel advises on a channel that carries the answer to one call.
func (t *tuner) scratchChannel(s site) advice {
	uses := t.uses(s.at)
	isReceived := func(u use) bool { return u.at.ParentEdgeKind() == edge.UnaryExpr_X }
	isSentTo := func(u use) bool { return u.at.ParentEdgeKind() == edge.SendStmt_Chan }
	if !all(uses, inspected) || !slices.ContainsFunc(uses, isReceived) || !slices.ContainsFunc(uses, isSentTo) {
		return advice{}
	}
	return advice{rule: scratchRule, remedy: "take it from a sync.Pool, never close it, and put it back only on the paths that have received all that is sent, if those are the usual ones"}
}

// scratchText advises on a conversion whose result seems to serve only this call.
func (t *tuner) scratchText(s site) advice {
	operand, converts := typed.Converted(t.TypesInfo, s.Node)
	if !converts {
		return advice{}
	}
	to, text, uses := t.typeAt(s.at).Underlying(), model.Text(operand), t.uses(s.at)
	switch {
	case !t.isTemporary(s.at):
	case is.Runes(to):
		return advice{rule: scratchRule, remedy: "append the runes of " + text + " to a *[]rune from a sync.Pool" + t.ifNotKept(s.at)}
	case is.Bytes(to) && t.Graph.Escapes(s.Site.Cell) == model.Yes:
		if is.A[*ast.BinaryExpr](operand) {
			text = "each part of " + text
		}
		return advice{rule: scratchRule, remedy: "append " + text + " to a *[]byte from a sync.Pool" + t.ifNotKept(s.at)}
	case is.Bytes(t.TypesInfo.TypeOf(operand).Underlying()) && len(uses) == 1 && uses[0].role == passed:
		if _, callee, _ := t.callOf(uses[0].at); t.hasBody(callee) {
			return advice{rule: scratchRule, remedy: fmt.Sprintf("give %s a form that takes %s as a []byte, if it can work on bytes and converts them only to report an error", callee.Name(), text)}
		}
	}
	return advice{}
}

func asExpr(n ast.Node) ast.Expr {
	e, _ := n.(ast.Expr)
	return e
}
