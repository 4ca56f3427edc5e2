package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
)

// A Region is memory that a rewrite needs unchanged.
type Region []location

// Reads returns the memory on which the value of the pure expression e depends. For a slice, map
// or pointer, that does not include what it refers to.
func (x *Index) Reads(e ast.Expr) Region {
	if tv := x.info.Types[e]; tv.Value != nil || tv.IsType() {
		return nil
	}
	return slices.Concat(x.Storage(e), x.Path(e), x.Viewed(e))
}

// Path returns the memory that decides which storage e denotes, or else that its operands read.
func (x *Index) Path(e ast.Expr) Region {
	var region Region
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		return nil
	case *ast.SelectorExpr:
		selection := x.info.Selections[e]
		if selection == nil || selection.Kind() == types.MethodExpr {
			return nil
		}
		if selection.Kind() == types.FieldVal && !followsPointer(selection) {
			return x.Path(e.X)
		}
		return append(x.Reads(e.X), embeddedPointers(selection)...)
	case *ast.IndexExpr:
		if is.A[*types.Array](x.Core(e.X)) {
			return append(x.Path(e.X), x.Reads(e.Index)...)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return x.Path(e.X)
		}
	case *ast.CallExpr:
		for _, arg := range e.Args {
			// The length of a map and the bytes of a string conversion lie behind the operand.
			if x.Builtin(e) == "" || !is.A[*types.Slice](x.Core(arg)) {
				region = append(region, x.Elements(arg)...)
			}
		}
	}
	e = ast.Unparen(e)
	ast.Inspect(e, func(n ast.Node) bool {
		if operand, ok := n.(ast.Expr); ok && operand != e {
			region = append(region, x.Reads(operand)...)
		}
		return n == e
	})
	return region
}

// embeddedPointers returns the embedded fields that a selection loads on its way.
func embeddedPointers(selection *types.Selection) Region {
	var region Region
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := core(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := core(t).(*types.Struct).Field(i)
		if is.A[*types.Pointer](core(field.Type())) {
			region = append(region, location{typ: field.Type(), field: field, within: t})
		}
		t = field.Type()
	}
	return region
}

// Elements returns the memory that the slice, map or pointer e refers to, or the array e itself.
func (x *Index) Elements(e ast.Expr) Region {
	if is.A[*types.Array](x.Core(e)) {
		return x.Storage(e)
	}
	if p, ok := x.behind(e); ok {
		return Region{p}
	}
	return nil
}

// Storage returns the memory that e denotes, without the variables that lead to it.
func (x *Index) Storage(e ast.Expr) Region {
	if p, ok := x.locationOf(e); ok {
		return Region{p}
	}
	return nil
}

// Pointees returns the memory that a pointer to t may refer to.
func Pointees(t types.Type) Region { return Region{{typ: t, within: t}} }
