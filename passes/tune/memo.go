package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// memo advises on a method that builds a string from nothing but private fields.
func (t *tuner) memo(sites []site) {
	signature := t.Object.Signature()
	receiver := signature.Recv()
	givesString := signature.Results().Len() == 1 && is.String(signature.Results().At(0).Type())
	if receiver == nil || signature.Params() != nil || !givesString {
		return
	}
	sites = slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return s.Cold || s.Kind.Unseen() && s.Callee == nil })
	fields, makers := t.fieldsRead(t.Object, 0), t.makers(t.Object, 0)
	if len(sites) == 0 || len(fields) == 0 || len(makers) == 0 {
		return
	}
	if typed.HasMember(receiver.Type(), "Error") {
		return // an error is worded once, if at all
	}
	slices.Sort(fields)
	holder := typed.Name(receiver.Type()).Name()
	a := advice{
		rule: memoRule, what: t.Object.Name() + " builds its result anew", also: makers,
		remedy: fmt.Sprintf("keep the string in a field of %s, and update it whenever what it is built from (%s) is set, if it is asked for more often than that", holder, check.List(slices.Compact(fields))),
	}
	for _, s := range sites {
		a.also = append(a.also, s.Node)
	}
	t.record(sites[0], a)
}

// fieldsRead names the fields that a method reads, unless it does anything else with its receiver or
// other packages can change one of them.
func (t *tuner) fieldsRead(method *types.Func, depth int) (names []string) {
	uses := t.Effects.Uses(method.Signature().Recv())
	if !t.hasBody(method) || depth > 1 || len(uses) > mostUses {
		return nil
	}
	for _, u := range uses {
		if u.Ident.ParentEdgeKind() != edge.SelectorExpr_X {
			return nil
		}
		selector := u.Ident.Parent()
		switch member := t.TypesInfo.Uses[selector.Node().(*ast.SelectorExpr).Sel].(type) {
		case *types.Func:
			more := t.fieldsRead(member.Origin(), depth+1)
			if more == nil {
				return nil
			}
			names = append(names, more...)
		case *types.Var:
			if _, access := t.Effects.AccessAt(selector); member.Exported() || access.Has(effects.Written|effects.Addressed) || isShared(member.Type()) {
				return nil
			}
			names = append(names, member.Name())
		}
	}
	return names
}

// isShared reports whether what a field of type t refers to can change by other ways.
func isShared(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return isShared(t.Elem())
	case *types.Pointer, *types.Interface, *types.Map, *types.Signature, *types.Chan:
		return true
	}
	return false
}

// perType advises on a call that works out the same thing for each value of a struct type.
func (t *tuner) perType(s site) advice {
	node, ok := s.Node.(*ast.CallExpr)
	callee := typed.Callee(t.TypesInfo, s.Node)
	if !ok || callee == nil || !t.isWarm(node.Pos()) {
		return advice{}
	}
	name := t.Model.CalleeName(node)
	if is.From("reflect", callee) && slices.Contains([]string{"FieldByName", "FieldByNameFunc", "MethodByName"}, callee.Name()) {
		return advice{rule: memoRule, what: name + " searches the type", remedy: "keep the index in a sync.Map by reflect.Type and name, if types and names recur and are bounded in number"}
	}
	if len(node.Args) > 0 && t.isTag(node.Args[0]) {
		return advice{rule: memoRule, what: name + " parses a struct tag", remedy: "parse the tags of a type once, and keep the outcome in a sync.Map by reflect.Type, if types recur and nothing changes that outcome"}
	}
	return advice{}
}

// isTag reports whether e is the value of a struct tag.
func (t *tuner) isTag(e ast.Expr) bool {
	callee := typed.Callee(t.TypesInfo, t.Values.Origin(e))
	return callee != nil && callee.FullName() == "(reflect.StructTag).Get"
}
