package calls

import (
	"go/ast"
	"go/types"
	"net/textproto"
	"strconv"
	"unsafe"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkHeader reports a constant key that a header must make canonical on each call.
func (k checker) checkHeader(c inspector.Cursor, _ *types.Func) {
	arg := c.ChildAt(edge.CallExpr_Args, 0)
	e := arg.Node().(ast.Expr)
	key, _ := typed.String(k.TypesInfo, e)
	canonical := textproto.CanonicalMIMEHeaderKey(key)
	if canonical == key {
		return
	}
	cost := check.Cost{
		Rule: headerRule, Node: e, What: "the key " + strconv.Quote(key) + " is copied to be made canonical",
		Price: finding.Price{Nanos: 40},
	}
	// Package textproto keeps one copy of each common key, and allocates the others.
	if unsafe.StringData(canonical) != unsafe.StringData(textproto.CanonicalMIMEHeaderKey(key)) {
		cost.Price = finding.Price{Nanos: 60, Allocs: 1}
	}
	clarity := finding.AsClear
	if !is.A[*ast.BasicLit](e) {
		clarity = finding.Obscure // the name of the constant is lost
	}
	fix := k.src.Fix(arg, "Write the key in canonical form")
	fix.Replace(e, strconv.Quote(canonical))
	cost.Remedy, cost.Fix = fix.Offer("write "+strconv.Quote(canonical), clarity)
	k.Record(cost)
}
