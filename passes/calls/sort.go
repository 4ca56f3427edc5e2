package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Package slices passes elements to the comparison by value. Beyond this size that costs more than
// it saves.
const maxElement = 64

func (k checker) checkSort(c inspector.Cursor, name string) {
	call := c.Node().(*ast.CallExpr)
	stable := strings.HasSuffix(name, "Stable")
	if !stable && name != "Slice" && name != "Sort" || !k.src.Allows(call.Pos(), "go1.21") {
		return
	}
	slice, ok := k.TypesInfo.TypeOf(call.Args[0]).Underlying().(*types.Slice)
	if !ok {
		return
	}
	if size, ok := k.Model.Sizeof(slice.Elem()); !ok || size > maxElement {
		return
	}
	function := "SortFunc"
	if stable {
		function = "SortStableFunc"
	}
	cost := check.Cost{Rule: sortRule, Node: call, Remedy: finding.Conditional("use slices." + function + ", if the order depends only on the two elements"), Price: sortPrice}
	if len(call.Args) == 1 {
		if !k.swapsPlainly(k.TypesInfo.TypeOf(call.Args[0])) {
			return
		}
		cost.What = "sort." + name + " boxes the slice and compares through an interface"
	} else {
		less, ok := k.lessFunc(call)
		if !ok {
			return
		}
		cost.What = "sort." + name + " boxes the slice and swaps by reflection"
		cost.Remedy = finding.Proven("use slices."+function, finding.Longer)
		k.fixSort(&cost, c, less, function, slice.Elem())
	}
	k.Record(cost)
}

// swapsPlainly reports whether t has a Swap in this package that consists of one assignment.
func (k checker) swapsPlainly(t types.Type) bool {
	method, _, _ := types.LookupFieldOrMethod(t, false, nil, "Swap")
	swap, ok := method.(*types.Func)
	if !ok {
		return false
	}
	decl, ok := k.Effects.Decl(swap.Origin())
	if !ok {
		return false
	}
	body := decl.Node().(*ast.FuncDecl).Body.List
	if len(body) != 1 {
		return false
	}
	assign, ok := body[0].(*ast.AssignStmt)
	return ok && len(assign.Lhs) == 2
}

// A lessFunc is a literal func(i, j int) bool that uses i and j only to index the sorted slice.
type lessFunc struct {
	*ast.FuncLit
	elements [2][]ast.Node // each s[i], and each s[j]
}

func (k checker) lessFunc(call *ast.CallExpr) (less lessFunc, ok bool) {
	if less.FuncLit, ok = call.Args[1].(*ast.FuncLit); !ok {
		return less, false
	}
	params := k.TypesInfo.TypeOf(less.FuncLit).(*types.Signature).Params()
	for i := range less.elements {
		for _, use := range k.Effects.Uses(params.At(i)) {
			index, ok := use.Ident.Parent().Node().(*ast.IndexExpr)
			if !ok || use.Ident.ParentEdgeKind() != edge.IndexExpr_Index || !k.same(index.X, call.Args[0]) {
				return less, false
			}
			less.elements[i] = append(less.elements[i], index)
		}
	}
	return less, true
}

// same reports whether a and b are the same variable, or the same field or element of one.
func (k checker) same(a, b ast.Expr) bool { return k.src.Text(a) == k.src.Text(b) && k.Effects.Pure(a) }

// fixSort adds a fix if every correct sort gives the same order: the sort is stable, or elements
// that tie are equal. Floats are left out, because of NaN and the two zeros.
func (k checker) fixSort(cost *check.Cost, c inspector.Cursor, less lessFunc, function string, element types.Type) {
	order, ok := k.ordering(less)
	if !ok || order.key != "" && function == "SortFunc" {
		return
	}
	call := c.Node().(*ast.CallExpr)
	fix := k.src.Fix(c, "Sort with package slices")
	if order.key == "" && !order.descending {
		code := fix.Qualified("slices", "Sort") + "(" + k.src.Text(call.Args[0]) + ")"
		fix.Replace(call, code)
		cost.Remedy, cost.Fix = fix.Offer(rewrite.Advice(code, "slices.Sort"), finding.AsClear)
		return
	}
	operands := []string{"a" + order.key, "b" + order.key}
	if order.descending {
		slices.Reverse(operands)
	}
	compare := "cmp"
	if is.String(k.TypesInfo.TypeOf(order.test.X)) {
		compare = "strings"
	}
	fix.Replace(call.Fun, fix.Qualified("slices", function))
	fix.Replace(less.Type, "func(a, b "+fix.Type(element)+") "+fix.Builtin("int"))
	fix.Replace(order.test, fix.Qualified(compare, "Compare")+"("+strings.Join(operands, ", ")+")")
	cost.Remedy, cost.Fix = fix.Offer(cost.Remedy.Text, finding.Longer)
}

// An ordering is a body of the form "return s[i].key < s[j].key".
type ordering struct {
	test       *ast.BinaryExpr
	key        string // the fields that follow the element, such as ".name"
	descending bool
}

func (k checker) ordering(less lessFunc) (order ordering, ok bool) {
	if len(less.Body.List) != 1 || len(less.elements[0]) != 1 || len(less.elements[1]) != 1 {
		return order, false
	}
	ret, ok := less.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return order, false
	}
	test, ok := ret.Results[0].(*ast.BinaryExpr)
	if !ok || test.Op != token.LSS && test.Op != token.GTR || !is.Basic(k.TypesInfo.TypeOf(test.X), types.IsInteger|types.IsString) {
		return order, false
	}
	left, right := less.elements[0][0], less.elements[1][0]
	order = ordering{test: test, descending: test.Op == token.GTR}
	if left.Pos() > right.Pos() {
		left, right, order.descending = right, left, !order.descending
	}
	if left.Pos() != test.X.Pos() || right.Pos() != test.Y.Pos() {
		return order, false
	}
	order.key = k.src.Between(left.End(), test.X.End())
	isField := !strings.ContainsFunc(order.key, func(r rune) bool { return r != '.' && !token.IsIdentifier("_"+string(r)) })
	return order, isField && order.key == k.src.Between(right.End(), test.Y.End())
}
