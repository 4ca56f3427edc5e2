package calls

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

var widths = map[types.BasicKind]int{
	types.Int16: 16, types.Uint16: 16, types.Int32: 32, types.Uint32: 32, types.Int64: 64, types.Uint64: 64,
}

// checkBinary reports binary.Write(w, order, n).
func (k checker) checkBinary(c inspector.Cursor) {
	call := c.Node().(*ast.CallExpr)
	w, order, value := idiom.Receiver(k.TypesInfo, call.Args[0]), call.Args[1], call.Args[2]
	basic, ok := k.TypesInfo.TypeOf(value).Underlying().(*types.Basic)
	if !ok || widths[basic.Kind()] == 0 {
		return
	}
	bits := widths[basic.Kind()]
	cost := check.Cost{
		Rule: binaryRule, Node: call, What: fmt.Sprintf("binary.Write allocates a slice for one %d-bit integer", bits),
		Advice: fmt.Sprintf("use PutUint%d on a buffer that outlasts the call, and write that", bits),
		Price:  finding.Price{Nanos: 25, Allocs: 1},
	}
	t := k.TypesInfo.TypeOf(w)
	if (is.Named(t, "bytes", "Buffer") || is.Named(t, "bufio", "Writer")) && k.isStandardOrder(order) && k.src.Allows(call.Pos(), "go1.21") {
		fix := k.src.Fix(c, "Append the integer to the writer's spare buffer")
		template := rewrite.MustTemplate(fmt.Sprintf("w.Write(order.AppendUint%d(w.AvailableBuffer(), uint%[1]d(x)))", bits))
		code := fix.Expand(template, rewrite.Holes{"w": {Expr: w}, "order": {Expr: order}, "x": {Expr: value}})
		fix.Replace(call, code)
		if assign, ok := idiom.Assignment(c); ok {
			fix.Insert(assign.Pos(), "_, ")
		} else if c.ParentEdgeKind() != edge.ExprStmt_X {
			fix.Refuse()
		}
		negative := k.TypesInfo.Types[value].Value != nil && basic.Info()&types.IsUnsigned == 0 && k.integer(value) < 0
		if negative || !k.Effects.Pure(w) || !k.Effects.Pure(value) || !k.Effects.Pure(order) {
			fix.Refuse()
		}
		cost.Advice, cost.Fix = rewrite.Advice(code, fmt.Sprintf("AppendUint%d on the writer's AvailableBuffer", bits)), fix.Build()
	}
	k.Record(cost)
}

func (k checker) isStandardOrder(e ast.Expr) bool {
	t := k.TypesInfo.TypeOf(e)
	return is.Named(t, "encoding/binary", "bigEndian") || is.Named(t, "encoding/binary", "littleEndian") || is.Named(t, "encoding/binary", "nativeEndian")
}
