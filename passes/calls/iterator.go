package calls

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// changes reports whether n can write to the bytes of e, which an iterator reads as it goes.
func (k checker) changes(n ast.Node, e ast.Expr) bool {
	if from, ok := typed.Converted(k.TypesInfo, e); ok && k.TypesInfo.Types[from].Value != nil {
		return false
	}
	return len(k.Effects.Writers(n, k.Effects.Elements(e))) > 0
}

// capturesGrownSlice reports whether loop, as a closure, would capture a local slice that has no room reserved,
// and that its function may append to, itself or in an inlined call. The compiler would no longer start that on the stack.
func (k checker) capturesGrownSlice(loop inspector.Cursor) bool {
	function, _ := effects.Func(loop)
	if exceeds(function.Node(), bigFunction) {
		return false // too long to search, and staysInlined rules it out
	}
	body := effects.Body(loop)
	returns := slices.Collect(body.Preorder((*ast.ReturnStmt)(nil))) != nil
	isCaptured := func(v *types.Var) bool {
		isOuter := is.Local(v) && v.Pos() < loop.Node().Pos()
		return isOuter && (returns && v.Kind() == types.ResultVar || len(k.Effects.UsesIn(v, body.Node())) > 0)
	}
	for c := range function.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		operands, fn := call.Args, typed.Callee(k.TypesInfo, call)
		if k.Effects.Builtin(call) == "append" {
			operands = operands[:1]
		} else if fn == nil || !k.Model.Inlinable(fn) {
			continue
		}
		for _, e := range operands {
			isReturned := is.A[*types.Slice](k.Effects.Core(e)) && types.Identical(k.TypesInfo.TypeOf(e), k.TypesInfo.TypeOf(call))
			if v := k.holderOf(e); isReturned && isCaptured(v) && !k.startsWithRoom(v) {
				return true
			}
		}
	}
	return false
}

// movesVariable reports whether loop, as a closure that is not inlined, would assign a local variable that
// loses by it. An inner loop would keep it in memory and not in a register. Another closure, which now
// may hold a copy, would share it on the heap.
func (k checker) movesVariable(loop inspector.Cursor) bool {
	for c := range effects.Body(loop).Preorder((*ast.Ident)(nil)) {
		v := k.Effects.Var(c.Node().(*ast.Ident))
		if !is.Local(v) || v.Pos() > loop.Node().Pos() {
			continue
		}
		_, access := k.Effects.AccessAt(c)
		if access.Has(effects.Written) && (k.isInTightLoop(c, loop) || k.Effects.Access(v).Has(effects.Captured)) {
			return true
		}
	}
	return false
}

// isInTightLoop reports whether c is in a loop within outer that does not split a text in its turn.
func (k checker) isInTightLoop(c, outer inspector.Cursor) bool {
	for inner := range effects.Loops(c) {
		return inner != outer && outer.Contains(inner) && !k.rangesOverSplit(effects.Body(inner))
	}
	return false
}

// holderOf returns the variable that e is, or is a field of, or nil.
func (k checker) holderOf(e ast.Expr) *types.Var {
	field, _ := e.(*ast.SelectorExpr)
	if selection := k.TypesInfo.Selections[field]; selection != nil && !selection.Indirect() {
		return k.holderOf(field.X)
	}
	return k.Effects.Var(e)
}

func (k checker) startsWithRoom(v *types.Var) bool {
	value, _ := k.Effects.Initializer(v)
	return k.Effects.Builtin(value) == "make" && len(ast.Unparen(value).(*ast.CallExpr).Args) == 3
}

// needsFrame reports whether the body of loop would work differently, or allocate, as a function.
func (k checker) needsFrame(loop inspector.Cursor) bool {
	for c := range effects.Body(loop).Preorder((*ast.CallExpr)(nil)) {
		if k.Effects.Builtin(c.Node().(ast.Expr)) == "recover" || c.ParentEdgeKind() == edge.DeferStmt_Call {
			return true
		}
	}
	return false
}

// The compiler inlines only the cheapest calls into a function of 5000 of its nodes. A node of syntax
// makes less than two of those.
const bigFunction = 2500

// staysInlined reports whether the compiler would inline an iterator at loop, and what it inlines in
// the body now. Two closures deep it stops, and the body of a range over a function is a closure.
func (k checker) staysInlined(loop inspector.Cursor) bool {
	depth := 0
	for c := range loop.Parent().Enclosing() {
		if k.isClosure(c) || k.rangesOverSplit(c) {
			depth++
		}
		if c.ParentEdgeKind() == edge.File_Decls && exceeds(c.Node(), bigFunction) {
			return false
		}
	}
	for c := range effects.Body(loop).Preorder((*ast.CallExpr)(nil)) {
		isDeep := depth > 0
		for outer := c.Parent(); outer != loop && !isDeep; outer = outer.Parent() {
			isDeep = k.isClosure(outer)
		}
		call := c.Node().(*ast.CallExpr)
		fn, tv := typed.Callee(k.TypesInfo, call), k.TypesInfo.Types[call.Fun]
		if !isDeep || tv.IsType() || tv.IsBuiltin() {
			continue
		}
		if fn == nil || k.Model.Inlinable(fn) {
			return false
		}
	}
	return depth < 2
}

func (k checker) isClosure(c inspector.Cursor) bool {
	if c.ParentEdgeKind() == edge.RangeStmt_Body {
		return is.RangeOverFunc(k.TypesInfo, c.Parent().Node())
	}
	return c.ParentEdgeKind() == edge.FuncLit_Body
}

// rangesOverSplit reports whether c is the body of a loop that another fix may make a closure.
func (k checker) rangesOverSplit(c inspector.Cursor) bool {
	if c.ParentEdgeKind() != edge.RangeStmt_Body {
		return false
	}
	e := c.Parent().Node().(*ast.RangeStmt).X
	if v := k.Effects.Var(e); v != nil && !is.Global(v) {
		e, _ = k.Effects.Initializer(v)
	}
	return slices.Contains(splitters, typed.CalleeIn(k.TypesInfo, e, "strings")+typed.CalleeIn(k.TypesInfo, e, "bytes"))
}

func exceeds(n ast.Node, nodes int) bool {
	for range ast.Preorder(n) {
		if nodes--; nodes < 0 {
			return true
		}
	}
	return false
}
