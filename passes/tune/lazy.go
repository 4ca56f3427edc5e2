package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// lazyMap advises on an empty map that may never get an entry. A nil map reads the same.
func (t *tuner) lazyMap(s site) advice {
	if s.Kind != flow.Literal || !is.A[*types.Map](typed.Core(t.typeAt(s.at))) || !isEmptyMap(s.Node) || t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	const remedy = "leave %s nil until the first store, if it often stays empty, nothing tells nil from empty, and no variable or field gets a copy of it before that store"
	if field, _ := t.fieldAt(s.at); field != nil {
		if field.Exported() || idiom.Target(s.at) != nil && !t.isOfNewObject(idiom.Target(s.at)) { // an assignment may be that first store
			return advice{}
		}
		if t.storesInto(s, field) {
			return advice{}
		}
		return advice{rule: lazyRule, remedy: fmt.Sprintf(remedy, field.Name())}
	}
	stores := t.fills(s)
	isUsual := func(store ast.Node) bool { return t.Paths.At(store.Pos()).Unconditional() }
	if len(stores) == 0 || slices.ContainsFunc(stores, isUsual) || !t.Paths.At(s.Node.Pos()).Always {
		return advice{}
	}
	return advice{rule: lazyRule, remedy: fmt.Sprintf(remedy, model.Text(idiom.Target(s.at)))}
}

// storesInto reports whether the function around s goes on to fill the map in field, other than in a branch.
func (t *tuner) storesInto(s site, field *types.Var) bool {
	fn, _ := effects.Func(s.at)
	for at := range fn.Preorder((*ast.IndexExpr)(nil)) {
		isStore := at.ParentEdgeKind() == edge.AssignStmt_Lhs && typed.Object(t.TypesInfo, at.Node().(*ast.IndexExpr).X) == field
		if isStore && t.Paths.At(at.Node().Pos()).Unconditional() {
			return true
		}
	}
	return false
}

// isOfNewObject reports whether e is a field of a struct that the function makes.
func (t *tuner) isOfNewObject(e ast.Expr) bool {
	field, ok := e.(*ast.SelectorExpr)
	if !ok || !is.Local(t.Effects.Var(field.X)) {
		return false
	}
	value, _ := t.Effects.Initializer(t.Effects.Var(field.X))
	return is.A[*ast.UnaryExpr](value) || is.A[*ast.CompositeLit](value) || t.Effects.Builtin(value) == "new"
}

// options advises on a struct that is on the heap only for the elements of a list to work on it.
//
//	c := &config{}                              if len(opts) == 0 { return defaultLimit }
//	for _, opt := range opts { opt(c) }         c := &config{}
//	return c.limit                              ...
func (t *tuner) options(s site) advice {
	if !is.Struct(s.Site.Source.Type) || t.Graph.Escapes(s.Site.Cell) != model.Yes || !t.Paths.At(s.Node.Pos()).Always {
		return advice{}
	}
	var list ast.Expr
	for _, u := range t.uses(s.at) {
		if u.role == inspected || is.Struct(t.typeAt(u.at)) {
			continue // it is read or copied
		}
		loop, ok := t.Paths.At(u.at.Node().Pos()).Loop.(*ast.RangeStmt)
		if !ok || u.role != passed || u.at.ParentEdgeKind() != edge.CallExpr_Args {
			return advice{}
		}
		callee := u.at.Parent().Node().(*ast.CallExpr).Fun
		if method, ok := callee.(*ast.SelectorExpr); ok {
			callee = method.X
		}
		if element := t.Effects.Var(callee); element == nil || element != t.Effects.Var(loop.Value) {
			return advice{}
		}
		list = loop.X
	}
	if list == nil {
		return advice{}
	}
	return advice{rule: lazyRule, remedy: fmt.Sprintf("work on a plain variable, and copy it to the heap and back only when %s is not empty, if it often is and none of them keeps the pointer", model.Text(list))}
}

// addressedInBranch advises on a variable that only some calls take the address of. Where it can
// prove a copy safe, escape/variable has the fix.
func (t *tuner) addressedInBranch(s site) advice {
	v := s.Site.Source.Var
	if s.Kind != flow.Variable || v == nil || is.Uncopyable(v.Type()) || t.Effects.Access(v).Has(effects.Captured) {
		return advice{}
	}
	uses := slices.DeleteFunc(slices.Clone(t.Effects.Uses(v)), func(u effects.Use) bool { return !u.Access.Has(effects.Addressed) })
	if len(uses) != 1 || t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	// An error check comes between most statements, so only a branch around the use counts.
	branch := rewrite.StatementAround(uses[0].Ident).Parent()
	isInBranch := branch.ParentEdgeKind() == edge.IfStmt_Body || branch.ParentEdgeKind() == edge.IfStmt_Else || is.A[*ast.CaseClause](branch.Node())
	if !isInBranch || is.Inside(v.Pos(), branch.Parent().Node()) || t.Paths.At(branch.Node().Pos()).RepeatsSince(v.Pos()) {
		return advice{}
	}
	return advice{rule: lazyRule, remedy: fmt.Sprintf("take the address of a copy of %s, made in that branch, and copy it back if it is changed there, "+
		"if the branch is rare and the two need not stay the same afterwards", v.Name())}
}

// returnedAtTimes advises on a new struct that a function fills, and then drops on some of its normal paths.
//
//	n := new(node)                            var n node
//	if n.right == nil { return n.left }       if n.right == nil { return n.left }
//	return n                                  return new(n)
func (t *tuner) returnedAtTimes(s site) advice {
	v := t.Effects.Var(idiom.Target(s.at))
	object := s.Site.Source.Type
	if s.Kind != flow.Literal || !is.Local(v) || !t.Effects.Fixed(v) || !is.Struct(object) || is.Uncopyable(object) {
		return advice{}
	}
	uses := t.uses(s.at)
	if _, isReturned := first(uses, returned); !isReturned || !all(uses, inspected, returned) || t.Effects.Access(v).Has(effects.Captured) {
		return advice{}
	}
	fn, _ := effects.Func(s.at)
	for at := range fn.Preorder((*ast.ReturnStmt)(nil)) {
		stmt := at.Node().(*ast.ReturnStmt)
		within, _ := effects.Func(at)
		follows := within == fn && stmt.Pos() > v.Pos() && v.Parent().Contains(stmt.Pos())
		returnsOther := len(stmt.Results) > 0 && !slices.ContainsFunc(uses, func(u use) bool { return u.role == returned && at.Contains(u.at) })
		if follows && returnsOther && t.isWarm(stmt.Pos()) {
			return advice{rule: lazyRule, remedy: fmt.Sprintf("fill a plain %s, and copy it to the heap only where %s is returned, if it often is not", t.Model.TypeName(object), v.Name())}
		}
	}
	return advice{}
}

func isEmptyMap(made ast.Node) bool {
	if literal, ok := made.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	call, ok := made.(*ast.CallExpr)
	return ok && len(call.Args) == 1
}

// lazyError advises on a call of fmt.Errorf with operands.
func (t *tuner) lazyError(c call) advice {
	if len(c.Args) < 2 || c.Ellipsis.IsValid() {
		return advice{}
	}
	return advice{
		rule: lazyRule, what: "fmt.Errorf formats a message",
		remedy: "return an error type that holds the operands and formats them in its Error method, with Unwrap for %w, if the message is seldom read and they do not change meanwhile",
	}
}
