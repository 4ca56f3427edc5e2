package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

func (t *tuner) boxing(s site, remedy string, args ...any) advice {
	if t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	return advice{rule: boxRule, what: "boxing " + model.Text(s.Node) + " allocates", remedy: fmt.Sprintf(remedy, args...)}
}

// boxedAgain advises on a value that has come out of an interface.
//
//	switch v := x.(type) { case T: return v }      case T: return x
func (t *tuner) boxedAgain(s site) advice {
	v := t.Effects.Var(asExpr(s.Node))
	if !is.Local(v) {
		return advice{}
	}
	source := t.assertedFrom(v, s.at)
	switch {
	case source == nil:
		return advice{}
	case t.Effects.Fixed(v):
		return t.boxing(s, "use %s, which holds the same value in a box already, if it has not been assigned since", model.Text(source))
	}
	return t.boxing(s, "keep %s as it is where %s has not changed, if that is often so", model.Text(source), v.Name())
}

// assertedFrom returns x, if v is declared by x.(T) or by a type switch on x that is around at.
func (t *tuner) assertedFrom(v *types.Var, at inspector.Cursor) ast.Expr {
	var value ast.Expr
	if def, ok := t.Effects.Def(v); ok && def.ParentEdgeKind() == edge.AssignStmt_Lhs {
		if assign := def.Parent().Node().(*ast.AssignStmt); assign.Lhs[0] == def.Node() {
			value = assign.Rhs[0]
		}
	}
	for clause := range at.Enclosing((*ast.CaseClause)(nil)) {
		if t.TypesInfo.Implicits[clause.Node()] == v {
			value = clause.Parent().Parent().Node().(*ast.TypeSwitchStmt).Assign.(*ast.AssignStmt).Rhs[0]
		}
	}
	if assert, ok := ast.Unparen(value).(*ast.TypeAssertExpr); ok && t.Effects.Pure(assert.X) {
		return assert.X
	}
	return nil
}

// boxedToSort advises on a slice that is converted to sort.Interface, which moves its elements to the heap too.
func (t *tuner) boxedToSort(s site) advice {
	forms := map[string]string{"Sort": "slices.SortFunc", "Stable": "slices.SortStableFunc"}
	form := forms[typed.CalleeIn(t.TypesInfo, s.Site.Source.Owner, "sort")]
	if form == "" || !is.A[*types.Slice](typed.Core(s.Site.Source.Type)) {
		return advice{}
	}
	return t.boxing(s, "use %s with the comparison of its Less, if Swap only exchanges two elements, and these are few or small", form)
}

// boxedToReflect advises on a string that a loop turns into a reflect.Value.
func (t *tuner) boxedToReflect(s site) advice {
	isReflected := typed.CalleeIn(t.TypesInfo, s.Site.Source.Owner, "reflect") == "ValueOf"
	if !isReflected || !is.String(s.Site.Source.Type) || t.Paths.At(s.Node.Pos()).OwnLoop() == nil {
		return advice{}
	}
	return t.boxing(s, "call SetString on one reflect.New(reflect.TypeFor[string]()).Elem() from before the loop, if nothing keeps that Value to the next iteration or asks whether it is addressable")
}

// boxedKey advises on a key that is stored in a local map whose keys are empty interfaces.
func (t *tuner) boxedKey(s site) advice {
	store, ok := s.at.Parent().Node().(*ast.IndexExpr)
	if !ok || s.at.ParentEdgeKind() != edge.IndexExpr_Index || s.Generic > 0 {
		return advice{}
	}
	v := t.Effects.Var(store.X)
	table, isMap := t.Effects.Core(store.X).(*types.Map)
	if !isMap || v == nil || v.Kind() != types.LocalVar || isFamily(table.Key()) || isError(table.Key()) {
		return advice{}
	}
	def, _ := t.Effects.Def(v)
	value, _ := t.Effects.Initializer(v)
	if isNew := is.A[*ast.CompositeLit](value) || t.Effects.Builtin(value) == "make"; !isNew || !all(t.uses(def), inspected) {
		return advice{} // other code knows its type
	}
	return t.boxing(s, "give %s the key type %s, if it has no keys of other types", v.Name(), t.Model.TypeName(s.Site.Source.Type))
}

// boxedField advises on a value that goes into an empty interface in a struct of this package.
func (t *tuner) boxedField(s site) advice {
	field, holder := t.fieldAt(s.at)
	if field == nil || field.Exported() || isFamily(field.Type()) || isError(field.Type()) || s.Generic > 0 {
		return advice{}
	}
	return t.boxing(s, "give %s a field of type %s beside %s, if all code that reads %[3]s can tell which one is set and every %[1]s may be that much larger",
		typed.Name(holder).Name(), t.Model.TypeName(s.Site.Source.Type), field.Name())
}

// boxedArgument advises on a value that a callee takes out of its box again.
func (t *tuner) boxedArgument(s site) advice {
	boxed := s.Site.Source.Type
	for _, u := range t.uses(s.at) {
		if u.role != passed || u.at.ParentEdgeKind() != edge.CallExpr_Args {
			continue
		}
		_, callee, index := t.callOf(u.at)
		if !t.hasBody(callee) {
			continue
		}
		param := typed.Inputs(callee)[index]
		if results := callee.Signature().Results(); results != nil && types.Identical(results.At(0).Type(), param.Type()) {
			continue // it would only be boxed on the way out
		}
		if opener := t.unboxer(callee, param, boxed, 0); opener != nil {
			return t.boxing(s, "give %s a form that takes a %s, if the case that %s has for that type needs no interface", callee.Name(), t.Model.TypeName(boxed), opener.Name())
		}
	}
	return advice{}
}

// unusedOperands advises on the boxes and the slice for a variadic callee that may ignore them, as a logger does.
func (t *tuner) unusedOperands(s site) advice {
	call := s.Node
	if s.Kind == flow.Box {
		call = s.Site.Source.Owner
	}
	callee := typed.Callee(t.TypesInfo, call)
	if !t.hasBody(callee) || !callee.Signature().Variadic() || callee.Signature().Results() != nil {
		return advice{}
	}
	inputs := typed.Inputs(callee.Origin())
	uses := t.Effects.Uses(inputs[len(inputs)-1])
	if len(uses) != 1 || t.Paths.At(uses[0].Ident.Node().Pos()).Always || uses[0].Ident.ParentEdgeKind() != edge.CallExpr_Args {
		return advice{}
	}
	a := t.boxing(s, "make the call only when %s would use its operands, if that is rare and it does nothing else", callee.Name())
	if s.Kind == flow.Variadic {
		a.what = ""
	}
	return a
}

// unboxer returns fn, or a function that it passes param to, if that tests param for the boxed type.
func (t *tuner) unboxer(fn *types.Func, param *types.Var, boxed types.Type, depth int) *types.Func {
	isBoxed := func(e ast.Expr) bool { return types.Identical(t.TypesInfo.TypeOf(e), boxed) }
	hasCase := func(clause ast.Stmt) bool { return slices.ContainsFunc(clause.(*ast.CaseClause).List, isBoxed) }
	uses := t.Effects.Uses(param)
	for _, u := range uses[:min(len(uses), 10)] {
		if assert, ok := u.Ident.Parent().Node().(*ast.TypeAssertExpr); ok {
			typeSwitch, _ := u.Ident.Parent().Parent().Parent().Node().(*ast.TypeSwitchStmt)
			if assert.Type != nil && isBoxed(assert.Type) || assert.Type == nil && slices.ContainsFunc(typeSwitch.Body.List, hasCase) {
				return fn
			}
		} else if depth == 0 && u.Ident.ParentEdgeKind() == edge.CallExpr_Args && t.roleOf(u.Ident) == passed {
			if _, callee, index := t.callOf(u.Ident); t.hasBody(callee) {
				if opener := t.unboxer(callee, typed.Inputs(callee)[index], boxed, depth+1); opener != nil {
					return opener
				}
			}
		}
	}
	return nil
}

// boxedResult advises on a struct that a reader of input returns as its next item.
func (t *tuner) boxedResult(s site) advice {
	boxed, signature := s.Site.Source.Type, t.Object.Signature()
	isNext := t.owner != nil && signature.Params() == nil && readsInput(t.owner.Type(), 0)
	function, _ := effects.Func(s.at)
	if !isNext || function.Node() != t.Syntax || s.at.ParentEdgeKind() != edge.ReturnStmt_Results {
		return advice{}
	}
	if name := typed.Name(boxed); name == nil || name.Pkg() != t.Pkg || typed.HasMember(boxed, "Error") {
		return advice{}
	}
	return t.boxing(s, "keep one %s in %s and return its address, if the callers can take a *%[1]s instead and are done with it before the next call",
		t.Model.TypeName(boxed), t.ownerName())
}

// boxedFromField advises on a field of a struct that outlives the call, as a node of a syntax tree does.
//
//	return n.text      return n.boxedText
func (t *tuner) boxedFromField(s site) advice {
	selector, ok := s.Node.(*ast.SelectorExpr)
	if !ok || s.Generic > 0 || !t.isWarm(selector.Pos()) || !slices.Contains(typed.Inputs(t.Object), t.Effects.Var(selector.X)) {
		return advice{}
	}
	field, _ := typed.Object(t.TypesInfo, selector).(*types.Var)
	holder, isPointer := typed.Pointee(t.TypesInfo.TypeOf(selector.X))
	if field == nil || !isPointer || typed.Name(holder) == nil || isShared(field.Type()) || field.Pkg() != t.Pkg && is.Standard(field.Pkg().Path()) {
		return advice{}
	}
	if t.mutable.For(selector.Pos()).Has(t.Survey.Key(field.Origin())) {
		return advice{} // it changes about as often as it is read
	}
	return t.boxing(s, "keep its box in a field of %s too, and set that wherever %s is set, if all such code is yours and each %[1]s is used many times",
		t.Model.TypeName(holder), field.Name())
}

// boxedStruct advises on a struct of this package that is boxed for a callee to call its methods.
//
//	for ... { eval(scope{env, i}) }      var s scope
//	                                     for ... { s = scope{env, i}; eval(&s) }
func (t *tuner) boxedStruct(s site) advice {
	boxed, call := s.Site.Source.Type, asExpr(s.Site.Source.Owner)
	kind, i := s.at.ParentEdge()
	if name := typed.Name(boxed); name == nil || name.Pkg() != t.Pkg || !is.Struct(boxed) || kind != edge.CallExpr_Args || t.roleOf(s.at) != passed {
		return advice{}
	}
	if !isFamily(typed.Parameter(t.TypesInfo, call.(*ast.CallExpr), i)) || (&follower{tuner: t, trusts: true}).fate(s.at, 0) != dies {
		return advice{}
	}
	name := t.Model.TypeName(boxed)
	pointer := "a *" + name + " from a sync.Pool"
	if t.Paths.At(s.Node.Pos()).OwnLoop() != nil {
		pointer = "the address of one " + name + " from before the loop"
	}
	return t.boxing(s, "pass %s, if %s is done with it when it returns, and no code compares it or asserts its type", pointer, t.Model.CalleeName(call))
}
