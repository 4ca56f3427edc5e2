package calls

import (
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

// Package slices passes elements to the comparison by value, which is cheap only for what the compiler
// keeps in registers: a few words, and no array. Input that is sorted already needs no swaps to make up for it.
const (
	maxElement      = 32
	maxRegisters    = 3 // up to which sorted input is no slower
	isSortedAlready = "the slice is usually sorted already"
)

// A sorting is a call of package sort whose order depends on two elements at a time.
//
// The sorts of packages sort and slices are made from one template, and ask only whether one element
// is less than another. So they leave even elements that tie in the same order.
type sorting struct {
	inspector.Cursor
	slice    ast.Expr
	element  types.Type
	isStable bool
	body     inspector.Cursor      // of the less function
	elements [2][]inspector.Cursor // each s[i] there, and each s[j]
}

func (k checker) checkSort(c inspector.Cursor, fn *types.Func) {
	call := c.Node().(*ast.CallExpr)
	slice, ok := k.TypesInfo.TypeOf(call.Args[0]).Underlying().(*types.Slice)
	if !ok || !k.src.Allows(call.Pos(), "go1.21") {
		return
	}
	size, known := k.Model.Sizeof(slice.Elem())
	less := c.ChildAt(edge.CallExpr_Args, 1)
	isCheapToCopy := known && size <= maxElement && !typed.Holds(slice.Elem(), is.Array)
	if !isCheapToCopy || is.Uncopyable(slice.Elem()) || !is.A[*ast.FuncLit](less.Node()) {
		return
	}
	s := sorting{Cursor: c, slice: call.Args[0], element: slice.Elem(), isStable: fn.Name() == "SliceStable", body: effects.Body(less)}
	if !k.readLess(&s, less) {
		return
	}
	writers := k.Effects.Writers(s.body.Node(), k.Effects.Elements(s.slice))
	if slices.ContainsFunc(writers, func(w effects.Writer) bool { return w.Risk == effects.Seen }) {
		return // copies of the elements would not show the change
	}
	cost := check.Cost{Rule: sortRule, Node: call, What: "sort." + fn.Name() + " boxes the slice and swaps by reflection", Price: sortPrice}
	fix := k.src.Fix(c, "Sort with package slices")
	fix.DependsOn(s.body.Node())
	if k.registers(s.element) > maxRegisters {
		fix.Unless(isSortedAlready)
	}
	function := "SortFunc"
	if s.isStable {
		function = "SortStableFunc"
	}
	if k.isAscending(s) {
		code := fix.Qualified("slices", "Sort") + "(" + k.src.Text(s.slice) + ")"
		fix.Replace(call, code)
		cost.Remedy, cost.Fix = fix.Offer(rewrite.Advice(code, "slices.Sort"), finding.AsClear)
	} else {
		fix.Replace(call, fix.Qualified("slices", function)+"("+k.src.Text(s.slice)+", "+k.comparison(fix, s)+")")
		cost.Remedy, cost.Fix = fix.Offer("use slices."+function, finding.Longer)
	}
	k.Record(cost)
}

// registers returns how many it takes to pass a value of type t, which holds no array. Small fields share none.
func (k checker) registers(t types.Type) (n int64) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		const word = 8
		size, _ := k.Model.Sizeof(t)
		return (size + word - 1) / word
	}
	for field := range fields.Fields() {
		n += k.registers(field.Type())
	}
	return n
}

// readLess fails unless the parameters of less serve only to read elements of the sorted slice.
func (k checker) readLess(s *sorting, less inspector.Cursor) bool {
	signature := k.TypesInfo.TypeOf(less.Node().(ast.Expr)).(*types.Signature)
	isSorted := func(e ast.Expr) bool { return k.Effects.Pure(e) && k.Effects.Same(e, s.slice) }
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
