package hoist

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// largeBuffer is the size from which reusing a buffer clearly beats allocating it.
const largeBuffer = 1024

// largestCleared bounds what a fix clears. That touches every page, where make may get fresh ones and touch none.
const largestCleared = 1 << 20

// compressors are constructors whose results own large buffers and have a Reset method,
// with about the bytes that they allocate.
var compressors = map[member]int64{
	{"compress/flate", "NewWriter"}: 800 << 10, {"compress/gzip", "NewWriter"}: 800 << 10, {"compress/gzip", "NewWriterLevel"}: 800 << 10,
	{"compress/zlib", "NewWriter"}: 800 << 10, {"compress/zlib", "NewWriterLevel"}: 800 << 10, {"compress/gzip", "NewReader"}: 40 << 10,
	{"compress/zlib", "NewReader"}: 40 << 10, {"compress/flate", "NewReader"}: 40 << 10,
}

// compressor reports a compressor that its iteration or call does not keep.
func (c *checker) compressor(at inspector.Cursor, fn *types.Func) {
	bytes := compressors[member{fn.Pkg().Path(), fn.Name()}]
	if bytes == 0 {
		return
	}
	b, ok := c.bind(at)
	isClosed := slices.ContainsFunc(b.uses, func(use inspector.Cursor) bool { return methodCalled(use) == "Close" })
	if !ok || !isClosed || !all(b.uses, isReceiverOrArgument) {
		return
	}
	call := at.Node().(*ast.CallExpr)
	c.Record(check.Cost{
		Rule: ruleBuffer, Node: call, What: types.ExprString(call.Fun) + " allocates new tables and buffers",
		Remedy: finding.Proven("keep one, in a sync.Pool if need be, and call its Reset method", finding.Obscure),
		Price:  check.Allocating(4, bytes),
	})
}

// buffered reports a reader or writer of package bufio that its iteration or call does not keep.
func (c *checker) buffered(at inspector.Cursor, fn *types.Func) {
	if !is.From("bufio", fn) || fn.Name() != "NewReader" && fn.Name() != "NewWriter" {
		return
	}
	call := at.Node().(*ast.CallExpr)
	b, ok := c.bind(at)
	if !ok || b.variable == nil || b.captured {
		return
	}
	if all(b.uses, isReceiverOrArgument) && c.GarbageOf(call).Objects > 0 {
		c.Record(check.Cost{
			Rule: ruleBuffer, Node: call, What: types.ExprString(call.Fun) + " allocates a new buffer", Price: check.Allocating(1, 4<<10),
			Remedy: finding.Conditional("if nothing keeps it or a slice of its buffer, reuse one, from a sync.Pool if need be, by its Reset method"),
		})
	}
}

func isReceiverOrArgument(use inspector.Cursor) bool {
	return use.ParentEdgeKind() == edge.SelectorExpr_X || use.ParentEdgeKind() == edge.CallExpr_Args
}

// buffer reports a call of make for scratch space that is large, or the same on each iteration.
func (c *checker) buffer(at inspector.Cursor) {
	call := at.Node().(*ast.CallExpr)
	slice, ok := c.Effects.Core(call).(*types.Slice)
	if !ok {
		return
	}
	const guessedSize = 128
	size, extent, onHeap := int64(guessedSize), "", c.Model.Escapes(call) == model.Yes
	n, isConstant := typed.Integer(c.TypesInfo, call.Args[len(call.Args)-1])
	if isConstant {
		element, known := c.Model.Sizeof(slice.Elem())
		if size = element * n; !known || size < largeBuffer || !onHeap {
			return
		}
		extent = fmt.Sprintf(" (%d B)", size)
	} else if !c.invariant(at, call.Args[1:]...) {
		return
	} else if !onHeap {
		extent = " (unless it fits 32 B)"
	}
	b, ok := c.bind(at)
	if !ok || b.captured {
		return
	}
	isBorrowed := all(b.uses, c.isBorrowed)
	if c.Model.Outlives(call) != model.No && !isBorrowed {
		return // it may be kept
	}
	name := "a buffer"
	if b.variable != nil {
		name = b.variable.Name()
	}
	cost := check.Cost{
		Rule: ruleBuffer, Node: call, What: name + extent + " is allocated", Why: "it is scratch space that is made afresh",
		Remedy: finding.Proven("take it from a sync.Pool, and clear it", finding.Obscure), Price: check.Allocating(1, size),
	}
	if c.invariant(at, call.Args[1:]...) {
		cost.Remedy = finding.Proven("make it once for the loop, and clear it each time", finding.Longer)
		switch isModest := isConstant && size <= largestCleared || c.Effects.Builtin(call.Args[1]) == "len"; {
		case len(call.Args) > 2:
		case !isModest:
			cost.Remedy = finding.Conditional(cost.Remedy.Text + ", unless it is megabytes long and mostly unused")
		case !isBorrowed && c.Effects.CalleesMayVary(rewrite.StatementAround(at).Parent().Node()):
			cost.Remedy = finding.Conditional(cost.Remedy.Text + ", unless a callee keeps it in another build")
		case slices.ContainsFunc(b.uses, func(use inspector.Cursor) bool { return c.isFilledByLoop(use, call) }):
			cost.Remedy = finding.Conditional(cost.Remedy.Text + ", unless the loop that fills it is long and gains a bounds check")
		case c.Model.AlwaysEscapes(call):
			cost.Fix = c.sharedBuffer(at, b)
		}
	}
	c.Record(cost)
}

// isFilledByLoop reports whether a loop after made indexes the buffer by its counter. Only a new buffer has a
// length that the compiler knows there.
func (c *checker) isFilledByLoop(use inspector.Cursor, made ast.Node) bool {
	element, indexes := use.Parent().Node().(*ast.IndexExpr)
	place := c.Paths.At(use.Node().Pos())
	if !indexes || !place.RepeatsSince(made.Pos()) {
		return false
	}
	index := c.Effects.Var(element.Index)
	if loop, ok := place.Loop.(*ast.RangeStmt); ok {
		return index != nil && index == c.Effects.Var(loop.Key)
	}
	return index != nil && is.Inside(index.Pos(), place.Loop)
}

// isBorrowed reports whether a use of a buffer gives it away for no longer than a call.
func (c *checker) isBorrowed(use inspector.Cursor) bool {
	for use.ParentEdgeKind() == edge.SliceExpr_X {
		use = use.Parent()
	}
	switch use.ParentEdgeKind() {
	case edge.IndexExpr_X:
		_, access := c.Effects.AccessAt(use.Parent())
		return !access.Has(effects.Addressed)
	case edge.CallExpr_Args:
		call := use.Parent().Node().(*ast.CallExpr)
		if c.Effects.Builtin(call) == "copy" || c.transfers(call) {
			return !is.Postponed(use.Parent())
		}
	}
	return c.Effects.Borrowed(use)
}

// transfers reports whether the contracts of package io forbid call to keep its buffer.
func (c *checker) transfers(call *ast.CallExpr) bool {
	if fn := typed.Callee(c.TypesInfo, call); fn != nil && fn.Signature().Recv() != nil {
		return c.keepsIOContract(fn)
	}
	return slices.Contains([]string{"ReadFull", "ReadAtLeast", "CopyBuffer"}, typed.CalleeIn(c.TypesInfo, call, "io"))
}

// sharedBuffer lets all iterations share a buffer, which each finds cleared:
//
//	                                     var seen []bool
//	for _, row := range rows {           for _, row := range rows {
//		seen := make([]bool, n)  =>      if seen == nil {
//		...                                  seen = make([]bool, n)
//	}                                        } else {
//	                                             clear(seen)
//	                                         }
func (c *checker) sharedBuffer(at inspector.Cursor, b binding) *analysis.SuggestedFix {
	call := at.Node().(*ast.CallExpr)
	loop, ok := c.loopToLeave(at, call.Args[0])
	if !ok || !b.alone() || !c.claim(b.variable, loop) {
		return nil
	}
	name := b.variable.Name()
	fix := c.src.Fix(b.decl, "Make the buffer once for the loop")
	fix.Require("go1.21")
	fix.Redeclare(name)
	fix.InsertBefore(loop, "var "+name+" "+c.src.Text(call.Args[0]))
	fix.ReplaceStmt(b.decl,
		"if "+name+" == "+fix.Builtin("nil")+" {", "\t"+name+" = "+c.src.Text(call),
		"} else {", "\t"+fix.Builtin("clear")+"("+name+")", "}")
	return fix.Build()
}
