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
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

var widths = map[types.BasicKind]int{
	types.Int16: 16, types.Uint16: 16, types.Int32: 32, types.Uint32: 32, types.Int64: 64, types.Uint64: 64,
}

// checkBinaryWrite reports binary.Write(w, order, n).
func (k checker) checkBinaryWrite(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	w, order, value := idiom.Receiver(k.TypesInfo, call.Args[0]), call.Args[1], call.Args[2]
	basic, ok := k.TypesInfo.TypeOf(value).Underlying().(*types.Basic)
	if !ok || widths[basic.Kind()] == 0 {
		return
	}
	bits := widths[basic.Kind()]
	cost := check.Cost{
		Rule: binaryRule, Node: call, What: fmt.Sprintf("binary.Write allocates a slice for one %d-bit integer", bits),
		Remedy: finding.Conditional(fmt.Sprintf("use PutUint%d and Write on %s", bits, sharedBuffer)),
		Price:  finding.Price{Nanos: 25, Allocs: 1},
	}
	t := k.TypesInfo.TypeOf(w)
	hasSpare := is.Named(t, "bytes", "Buffer") || is.Named(t, "bufio", "Writer")
	if hasSpare && k.isStandardOrder(order) && k.src.Allows(call.Pos(), "go1.21") {
		fix := k.src.Fix(c, "Append the integer to the writer's spare buffer")
		template := rewrite.MustTemplate(fmt.Sprintf("w.Write(order.AppendUint%d(w.AvailableBuffer(), uint%[1]d(x)))", bits))
		code := fix.Expand(template, rewrite.Holes{"w": {Expr: w}, "order": {Expr: order}, "x": {Expr: value}})
		fix.Replace(call, code)
		if assign, ok := idiom.Assignment(c); ok {
			fix.Insert(assign.Pos(), "_, ")
		} else if c.ParentEdgeKind() != edge.ExprStmt_X {
			fix.Refuse()
		}
		if constant := k.TypesInfo.Types[value].Value; constant != nil && k.integer(value) < 0 && basic.Info()&types.IsUnsigned == 0 {
			fix.Refuse() // it cannot be converted
		}
		if is.Named(t, "bufio", "Writer") {
			fix.Unless("writing often goes on after an error") // the buffer then stays full, and each append allocates
		}
		if !k.Effects.CanRepeat(w) || !k.Effects.Pure(value) || !k.Effects.Pure(order) {
			fix.Unless("evaluating an operand uses the writer")
		}
		cost.Remedy, cost.Fix = fix.Offer(rewrite.Advice(code, fmt.Sprintf("AppendUint%d on the writer's AvailableBuffer", bits)), finding.Longer)
	}
	k.Record(cost)
}

func (k checker) isStandardOrder(e ast.Expr) bool {
	t := k.TypesInfo.TypeOf(e)
	return is.Named(t, "encoding/binary", "bigEndian") || is.Named(t, "encoding/binary", "littleEndian") || is.Named(t, "encoding/binary", "nativeEndian")
}

// checkBinaryRead reports binary.Read(r, order, &n). There is no fix: a new array would escape too.
func (k checker) checkBinaryRead(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	t := k.TypesInfo.TypeOf(call.Args[2])
	if is.Bytes(t) {
		k.Record(check.Cost{
			Rule: binaryRule, Node: call, What: "binary.Read allocates a second slice and copies it", Price: oneAlloc,
			Remedy: finding.Conditional("use io.ReadFull, unless a failed read must leave the bytes as they were"),
		})
	}
	target, isPointer := typed.Pointee(t)
	basic, ok := target.Underlying().(*types.Basic)
	if !isPointer || !ok || widths[basic.Kind()] == 0 {
		return
	}
	bits := widths[basic.Kind()]
	k.Record(check.Cost{
		Rule: binaryRule, Node: call, What: fmt.Sprintf("binary.Read allocates a slice for one %d-bit integer", bits),
		Remedy: finding.Conditional(fmt.Sprintf("use io.ReadFull and Uint%d on %s", bits, sharedBuffer)), Price: oneAlloc,
	})
}

const sharedBuffer = "a buffer that the calls share, if they do not run at the same time"
