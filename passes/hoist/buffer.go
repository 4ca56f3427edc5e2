package hoist

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// largeBuffer is the size from which reusing a buffer clearly beats allocating it.
const largeBuffer = 1024

// compressors are constructors whose results own large buffers and have a Reset method,
// with about the bytes that they allocate.
var compressors = map[string]int64{
	"compress/flate.NewWriter": 800 << 10, "compress/gzip.NewWriter": 800 << 10, "compress/gzip.NewWriterLevel": 800 << 10,
	"compress/zlib.NewWriter": 800 << 10, "compress/zlib.NewWriterLevel": 800 << 10, "compress/gzip.NewReader": 40 << 10,
}

// buffer reports a large allocation that its iteration or call does not keep.
func (c *checker) buffer(at inspector.Cursor) {
	call := at.Node().(*ast.CallExpr)
	if c.Effects.Builtin(call) == "make" {
		c.madeBuffer(at)
		return
	}
	fn := typeutil.StaticCallee(c.TypesInfo, call)
	if fn == nil || !slices.Contains([]string{"flate", "gzip", "zlib"}, fn.Pkg().Name()) || compressors[fn.FullName()] == 0 {
		return
	}
	// Its owner closes it here, so it is not kept.
	if b, ok := c.bind(at); ok && slices.ContainsFunc(b.uses, func(use inspector.Cursor) bool { return methodCalled(use) == "Close" }) &&
		b.all(func(use inspector.Cursor) bool {
			return use.ParentEdgeKind() == edge.SelectorExpr_X || use.ParentEdgeKind() == edge.CallExpr_Args
		}) {
		c.Record(check.Cost{
			Rule: ruleBuffer, Node: call, What: types.ExprString(call.Fun) + " allocates new tables and buffers",
			Advice: "keep one, in a sync.Pool if need be, and call its Reset method", Price: check.Allocating(4, compressors[fn.FullName()]),
		})
	}
}

func (c *checker) madeBuffer(at inspector.Cursor) {
	call := at.Node().(*ast.CallExpr)
	slice, ok := c.Effects.Core(call).(*types.Slice)
	if !ok {
		return
	}
	size, known := c.Model.Sizeof(slice.Elem())
	room := c.TypesInfo.Types[call.Args[len(call.Args)-1]].Value
	extent := ""
	if room != nil {
		n, _ := constant.Int64Val(constant.ToInt(room))
		if size *= n; !known || size < largeBuffer || c.Model.Escapes(call) != model.Yes {
			return
		}
		extent = fmt.Sprintf(" (%d B)", size)
	} else if size = largeBuffer; !c.invariant(at, call.Args[1:]) {
		return
	} else if c.Model.Escapes(call) != model.Yes {
		extent = " (unless it fits 32 B)"
	}
	b, ok := c.bind(at)
	confined := c.Model.Outlives(call) == model.No
	if !ok || b.captured || !confined && !b.all(c.lends) {
		return
	}
	name := "a buffer"
	if b.variable != nil {
		name = b.variable.Name()
	}
	cost := check.Cost{
		Rule: ruleBuffer, Node: call, What: name + extent + " is allocated", Why: "it is scratch space that is made afresh",
		Advice: "reuse one, or take it from a sync.Pool", Price: check.Allocating(1, size),
	}
	if c.invariant(at, call.Args[1:]) {
		cost.Advice = "make it once, before the loop"
		// Only a length of the input suggests that a size which is not constant is large.
		if room == nil && !(c.RunsEveryTurn(call.Pos()) && strings.Contains(types.ExprString(call), "len(")) {
			cost.Worth = finding.Minor
		}
		if confined && room != nil && len(call.Args) == 2 && b.variable != nil {
			cost.Fix = c.beforeLoop(at, b)
		}
	}
	c.Record(cost)
}

// borrowers are the functions and methods that, by the contracts of package io, do not keep a buffer.
var borrowers = []string{"Read", "ReadAt", "ReadFull", "ReadAtLeast", "Write", "WriteAt", "CopyBuffer"}

// lends reports whether a use of a buffer gives it away for no longer than a call.
func (c *checker) lends(use inspector.Cursor) bool {
	for use.ParentEdgeKind() == edge.SliceExpr_X {
		use = use.Parent()
	}
	switch use.ParentEdgeKind() {
	case edge.IndexExpr_X:
		_, access := c.Effects.AccessAt(use.Parent())
		return !access.Has(effects.Addressed)
	case edge.CallExpr_Args:
		call := use.Parent().Node().(*ast.CallExpr)
		fn := typed.Callee(c.TypesInfo, call)
		if c.Effects.Builtin(call) == "copy" || fn != nil && slices.Contains(borrowers, fn.Name()) {
			return !is.Postponed(use.Parent())
		}
	}
	return c.Effects.Borrowed(use)
}

// beforeLoop moves the declaration of a buffer out of its loop and clears the buffer in its place.
func (c *checker) beforeLoop(at inspector.Cursor, b binding) *analysis.SuggestedFix {
	for loop := range effects.Loops(at) {
		name, outer := b.variable.Name(), c.TypesInfo.Scopes[loop.Node()].Parent()
		_, hidden := outer.LookupParent(name, 0)
		if !b.alone() || b.decl.Parent() != effects.Body(loop) || hidden != nil || c.claimed[claim{outer, name}] ||
			c.TypesInfo.Scopes[loop.Node()].Lookup(name) != nil || !c.Effects.KnownAt(at.Node().(ast.Expr), loop.Node().Pos()) {
			break
		}
		c.claimed[claim{outer, name}] = true
		fix := c.src.Fix(b.decl, "Make the buffer before the loop")
		fix.Require("go1.21")
		fix.InsertBefore(loop, c.src.Text(b.decl.Node()))
		fix.Replace(b.decl.Node(), fix.Builtin("clear")+"("+name+")")
		return fix.Build()
	}
	return nil
}
