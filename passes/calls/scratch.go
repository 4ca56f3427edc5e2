package calls

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// scratchSizes holds the functions that append a short text, which is never empty, and room for it.
var scratchSizes = map[string]int{
	"strconv.AppendInt": 24, "strconv.AppendUint": 24, "strconv.AppendFloat": 32, "strconv.AppendQuoteRune": 16,
	"(time.Time).AppendFormat": 64,
}

// checkScratch reports an empty slice given to a function that appends to it, where the result is not kept.
func (k checker) checkScratch(c inspector.Cursor, fn *types.Func) {
	call := c.Node().(*ast.CallExpr)
	signature := fn.Signature()
	if signature.Results().Len() != 1 || !is.Bytes(signature.Results().At(0).Type()) || !is.Bytes(signature.Params().At(0).Type()) {
		return
	}
	param := 0
	if signature.Recv() != nil {
		param++
	}
	// Once inlined, an append to nil may use the stack by itself.
	size, isShort := scratchSizes[fn.FullName()]
	if !isShort && k.Model.Inlinable(fn) {
		return
	}
	if !k.Model.OnlyReturns(fn, param) || !k.fitsStack(c) {
		return
	}
	if len(call.Args) == 3 && isShort && k.integer(call.Args[2]) < 10 {
		size = widestInteger
	}
	fix := k.src.Fix(c, "Append to a slice on the stack")
	if !isShort || !k.staysShort(call, fn) {
		size = 64
		fix.Unless("the result is usually longer, or nil must differ from empty")
	}
	fix.TakesStack(int64(size))
	scratch := fmt.Sprintf("%s([]%s, 0, %d)", fix.Builtin("make"), fix.Builtin("byte"), size)
	fix.Replace(call.Args[0], scratch)
	cost := check.Cost{
		Rule: scratchRule, Node: call, What: types.ExprString(call.Fun) + " allocates a result that is not kept", Price: oneAlloc,
	}
	cost.Remedy, cost.Fix = fix.Offer("give it "+scratch+", which stays on the stack", finding.Longer)
	k.Record(cost)
}

// staysShort reports whether the format of a time or a float is known to give a short text.
func (k checker) staysShort(call *ast.CallExpr, fn *types.Func) bool {
	switch fn.Name() {
	case "AppendFormat":
		layout, _ := typed.String(k.TypesInfo, call.Args[1])
		return layout != ""
	case "AppendFloat":
		const allDigits = 17
		format := k.integer(call.Args[2])
		precision, isConstant := typed.Integer(k.TypesInfo, call.Args[3])
		return (format == 'e' || format == 'g') && isConstant && precision <= allDigits
	}
	return true
}

// isEmpty reports whether e is nil or an empty slice literal.
func (k checker) isEmpty(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	return is.A[*ast.Ident](e) && k.TypesInfo.Types[e].IsNil()
}
