package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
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
	return typed.Holds(t, func(part types.Type) bool {
		return !is.Struct(part) && !is.Array(part) && !is.A[*types.Basic](part.Underlying())
	})
}

// ofFields advises on a string or a box that a method computes from plain fields that it does not set.
//
//	return c.prefix + "/"      return c.prefixAndSlash
func (t *tuner) ofFields(s site) advice {
	receiver, e := t.Object.Signature().Recv(), asExpr(s.Node)
	switch {
	case receiver == nil || e == nil || t.ownStruct(receiver.Type()) == "" || !t.isWarm(e.Pos()):
		return advice{}
	case s.Kind != flow.Box && !is.String(t.TypesInfo.TypeOf(e)):
		return advice{} // its users could change it
	case is.InReturn(s.at), is.A[*ast.BinaryExpr](s.at.Parent().Node()):
		return advice{} // the advice is on the whole
	}
	inputs, isPure := t.Values.Inputs(e)
	if !isPure || len(inputs) == 0 {
		return advice{}
	}
	var names []string
	for _, input := range inputs {
		selector, ok := input.(*ast.SelectorExpr)
		if !ok || t.Effects.Var(selector.X) != receiver || selector.Sel.IsExported() || isShared(t.TypesInfo.TypeOf(input)) {
			return advice{}
		}
		// What a method sets is state, and changes about as often as it is read.
		field := typed.Object(t.TypesInfo, selector).(*types.Var).Origin()
		if t.mutable.For(e.Pos()).Has(t.Survey.Key(field)) {
			return advice{}
		}
		names = append(names, field.Name())
	}
	slices.Sort(names)
	a := advice{rule: memoRule, remedy: fmt.Sprintf("keep it in a field of %s, and compute that wherever %s is set, if each %[1]s uses it many times",
		t.ownStruct(receiver.Type()), check.List(slices.Compact(names)))}
	if s.Call != nil {
		a.what = t.Model.CalleeName(s.Node) + " allocates its result"
	}
	return a
}

// noteMutable notes the unexported fields that some method assigns, or takes the address of.
func noteMutable(p *check.Pass, note survey.Noter) {
	for decl := range p.Survey.Nodes(p.Inspector.Root(), (*ast.FuncDecl)(nil)) {
		if decl.Node().(*ast.FuncDecl).Recv == nil {
			continue
		}
		for at := range decl.Preorder((*ast.SelectorExpr)(nil)) {
			field, ok := typed.Object(p.TypesInfo, at.Node().(ast.Expr)).(*types.Var)
			if !ok || !field.IsField() || field.Exported() || isShared(field.Type()) {
				continue
			}
			if _, access := p.Effects.AccessAt(at); access.Has(effects.Written | effects.Addressed) {
				note(at.Node().Pos(), p.Survey.Key(field.Origin()), "")
			}
		}
	}
}

// stringAgain advises on a call of a String method that the statement before has made too. Where the
// method is known to be pure, hoist/repeated has the fix.
func (t *tuner) stringAgain(s site) advice {
	receiver, method := typed.Method(s.Node)
	if method != "String" || len(s.Node.(*ast.CallExpr).Args) > 0 || !is.String(t.typeAt(s.at)) {
		return advice{}
	}
	v := t.Effects.Var(receiver)
	previous, ok := rewrite.StatementAround(s.at).PrevSibling()
	if v == nil || !ok || !is.A[*ast.AssignStmt](previous.Node()) && !is.A[*ast.ExprStmt](previous.Node()) {
		return advice{}
	}
	if t.Effects.AccessIn(v, previous.Node()).Has(effects.Written) || is.BuilderOrBuffer(v.Type()) {
		return advice{}
	}
	for earlier := range previous.Preorder((*ast.CallExpr)(nil)) {
		if of, name := typed.Method(earlier.Node()); name == method && t.Effects.Var(of) == v {
			return advice{
				rule: memoRule, what: model.Text(s.Node) + " is called again", why: "its first result is not reused",
				remedy: "keep that in a variable, if both calls always run, String changes nothing and " + v.Name() + " does not change in between",
			}
		}
	}
	return advice{}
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
