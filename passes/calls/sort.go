package calls

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Package slices passes elements to the comparison by value. Beyond this size that costs more than
// it saves.
const maxElement = 64

// A sorting is a call of package sort whose order depends on two elements at a time.
//
// The sorts of packages sort and slices are made from one template, and ask only whether one element
// is less than another. So they leave even elements that tie in the same order.
type sorting struct {
	inspector.Cursor
	slice    ast.Expr
	element  types.Type
	body     inspector.Cursor      // of the less function or method
	elements [2][]inspector.Cursor // each s[i] there, and each s[j]
}

func (k checker) checkSort(c inspector.Cursor, fn *types.Func) {
	call := c.Node().(*ast.CallExpr)
	slice, ok := k.TypesInfo.TypeOf(call.Args[0]).Underlying().(*types.Slice)
	if !ok || !k.src.Allows(call.Pos(), "go1.21") {
		return
	}
	if size, ok := k.Model.Sizeof(slice.Elem()); !ok || size > maxElement {
		return
	}
	s := sorting{Cursor: c, slice: call.Args[0], element: slice.Elem()}
	what, clarity := "swaps by reflection", finding.Longer
	if len(call.Args) == 1 {
		what, clarity = "compares through an interface", finding.Obscure // the order is then written twice
		ok = k.readMethods(&s)
	} else if less := c.ChildAt(edge.CallExpr_Args, 1); is.A[*ast.FuncLit](less.Node()) {
		isSorted := func(e ast.Expr) bool { return k.Effects.Pure(e) && k.Effects.Same(e, s.slice) }
		ok = k.readLess(&s, less, k.TypesInfo.TypeOf(call.Args[1]).(*types.Signature), isSorted)
	} else {
		return
	}
	if !ok {
		return
	}
	writers := k.Effects.Writers(s.body.Node(), k.Effects.Elements(s.slice))
	if slices.ContainsFunc(writers, func(w effects.Writer) bool { return w.Risk == effects.Seen }) {
		return // copies of the elements would not show the change
	}
	cost := check.Cost{Rule: sortRule, Node: call, What: "sort." + fn.Name() + " boxes the slice and " + what, Price: sortPrice}
	fix := k.src.Fix(c, "Sort with package slices")
	fix.DependsOn(s.body.Node())
	function := "SortFunc"
	if fn.Name() == "Stable" || fn.Name() == "SliceStable" {
		function = "SortStableFunc"
	}
	if k.isAscending(s) {
		code := fix.Qualified("slices", "Sort") + "(" + k.src.Text(s.slice) + ")"
		fix.Replace(call, code)
		cost.Remedy, cost.Fix = fix.Offer(rewrite.Advice(code, "slices.Sort"), finding.AsClear)
	} else {
		fix.Replace(call, fix.Qualified("slices", function)+"("+k.src.Text(s.slice)+", "+k.comparison(fix, s)+")")
		cost.Remedy, cost.Fix = fix.Offer("use slices."+function, clarity)
	}
	k.Record(cost)
}

// readLess fails unless the parameters of less serve only to read elements of the sorted slice.
func (k checker) readLess(s *sorting, less inspector.Cursor, signature *types.Signature, isSorted func(ast.Expr) bool) bool {
	s.body = effects.Body(less)
	for i := range s.elements {
		for _, use := range k.Effects.UsesIn(signature.Params().At(i), less.Node()) {
			element := use.Ident.Parent()
			if use.Ident.ParentEdgeKind() != edge.IndexExpr_Index || !isSorted(element.Node().(*ast.IndexExpr).X) {
				return false
			}
			if _, access := k.Effects.AccessAt(element); access != effects.Read {
				return false // a pointer to a copy would differ, and might allocate
			}
			s.elements[i] = append(s.elements[i], element)
		}
	}
	return true
}

// readMethods is readLess for a sort.Interface. Its Len and Swap must be the plain ones.
func (k checker) readMethods(s *sorting) bool {
	t := k.TypesInfo.TypeOf(s.slice)
	for method := range types.NewMethodSet(t).Methods() {
		if slices.Contains([]string{"Len", "Less", "Swap"}, method.Obj().Name()) {
			k.Survey.Depend(s.slice.Pos(), method.Obj().(*types.Func))
		}
	}
	if !k.hasBody(t, "Len", "return len(%[1]s)") || !k.hasBody(t, "Swap", "%[1]s[%[2]s], %[1]s[%[3]s] = %[1]s[%[3]s], %[1]s[%[2]s]") {
		return false
	}
	less, decl, ok := k.method(t, "Less")
	if !ok {
		return false
	}
	if from, ok := typed.Converted(k.TypesInfo, s.slice); ok && is.A[*types.Slice](k.Effects.Core(from)) {
		s.slice = from
	}
	receiver := less.Recv()
	return k.readLess(s, decl, less, func(e ast.Expr) bool { return k.Effects.Var(e) == receiver }) &&
		len(k.Effects.UsesIn(receiver, decl.Node())) == len(s.elements[0])+len(s.elements[1])
}

func (k checker) method(t types.Type, name string) (*types.Signature, inspector.Cursor, bool) {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	fn, ok := obj.(*types.Func)
	if !ok || fn != fn.Origin() {
		return nil, inspector.Cursor{}, false
	}
	decl, ok := k.Effects.Decl(fn)
	return fn.Signature(), decl, ok
}

// hasBody reports whether a method is one statement, given as a format of its receiver and parameters.
func (k checker) hasBody(t types.Type, name, format string) bool {
	signature, decl, ok := k.method(t, name)
	if !ok {
		return false
	}
	names := []any{signature.Recv().Name()}
	for param := range signature.Params().Variables() {
		names = append(names, param.Name())
	}
	body := decl.Node().(*ast.FuncDecl).Body.List
	matches := func() bool { return len(body) == 1 && k.src.Text(body[0]) == fmt.Sprintf(format, names...) }
	if matches() {
		return true
	}
	slices.Reverse(names[1:])
	return matches()
}

// isAscending reports whether the order is just "return s[i] < s[j]", of integers or strings.
func (k checker) isAscending(s sorting) bool {
	list := s.body.Node().(*ast.BlockStmt).List
	ret, ok := list[0].(*ast.ReturnStmt)
	readsEachOnce := len(s.elements[0]) == 1 && len(s.elements[1]) == 1
	if !ok || len(ret.Results) != 1 || !readsEachOnce {
		return false
	}
	test, ok := ret.Results[0].(*ast.BinaryExpr)
	if !ok || !isTotallyOrdered(s.element) {
		return false
	}
	first, second := s.elements[0][0].Node(), s.elements[1][0].Node()
	if test.Op == token.GTR {
		return test.X == second && test.Y == first
	}
	return test.Op == token.LSS && test.X == first && test.Y == second
}

// isTotallyOrdered leaves out floats, because cmp.Compare puts NaN first and < does not.
func isTotallyOrdered(t types.Type) bool { return is.Basic(t, types.IsInteger|types.IsString) }
