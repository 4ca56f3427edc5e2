package prealloc

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// The most bytes that a fix puts on the stack for one slice. They are cleared, which a slice of a known
// size pays only in place of an allocation, and one that grows on every call.
const (
	sizedRoom = finding.StackRoom
	grownRoom = 256
)

// leastRoom is the fewest elements for which the stack is worth its while.
const leastRoom = 4

// scratch reports a slice that never leaves its function, and is on the heap only because the
// compiler does not know its size. The statement decl declares it as v.
func (c *checker) scratch(v *types.Var, decl inspector.Cursor) {
	size, known := c.Model.Sizeof(v.Type().Underlying().(*types.Slice).Elem())
	if !known || size == 0 {
		return
	}
	l := &life{target: target{root: v}, start: decl, declares: true}
	if l.value, known = c.Effects.Initializer(v); !known {
		return
	}
	def, _ := c.Effects.Def(v)
	l.expr = def.Node().(ast.Expr)
	switch {
	case c.reserved[v]:
	case c.Effects.Builtin(l.value) == "make" && c.Model.Outlives(l.value) == model.No && !c.isEmptyStart(l):
		c.sizedScratch(l, elementsIn(sizedRoom, size))
	case c.isEmptyStart(l):
		c.grownScratch(l, elementsIn(grownRoom, size))
	}
}

func (c *checker) isEmptyStart(l *life) bool { return c.measureStart(l) && l.length == 0 }

// grownScratch gives a slice that grows from nothing its first elements on the stack.
//
//	var parts []string                  parts := make([]string, 0, 16)
//
// Nothing else ever refers to its memory, so nothing can tell its capacity or that it is not nil.
func (c *checker) grownScratch(l *life, room int64) {
	growths := c.growthsOnStack(l.root)
	if len(growths) == 0 || room < leastRoom {
		return
	}
	fix := c.src.Fix(l.start, "Start "+l.String()+" on the stack")
	fix.TakesStack(grownRoom)
	made := fmt.Sprintf("%s(%s, 0, %d)", fix.Builtin("make"), c.typeText(fix, l), room)
	additions := c.additionsTo(l.root)
	switch most, known := c.mostAdded(l.start, additions); {
	case c.isStep(room, l.root, additions), known && most.isConstant() && most.constant <= room:
		c.setStart(fix, l, made)
	case known && most.constant <= room/2: // a slice that does not fit grows as before
		limit := room - most.constant
		most.constant = 0
		fix.Builtin("len")
		fix.InsertAfter(l.start, fmt.Sprintf("if %s <= %d {\n\t%s = %s\n}", most, limit, l, made))
	default:
		fix.Unless("it often outgrows that")
	}
	cost := check.Cost{
		Rule: ruleScratch, Node: growths[0], Also: growths[1:], Subject: l.String(), Price: finding.Price{Nanos: 5, Allocs: 1},
		What: "append may move " + l.String() + " to the heap", Why: "it starts with no room, though it stays in its function",
	}
	cost.Remedy, cost.Fix = offer(fix, "create it with "+made+", which is on the stack", finding.Obscure)
	c.Record(cost)
}

// An addition is a call that adds to a slice.
type addition struct {
	inspector.Cursor
	most    count
	bounded bool // most is known
}

// mostAdded returns the most that additions add to what decl declares. It fails unless that can be
// evaluated directly after decl.
func (c *checker) mostAdded(decl inspector.Cursor, additions []addition) (sum count, ok bool) {
	if len(additions) > maxFills || c.Paths.HasGoto(decl.Node().Pos()) {
		return sum, false
	}
	for _, a := range additions {
		pos := a.Node().Pos()
		if !a.bounded || c.Paths.At(pos).RepeatsSince(decl.Node().Pos()) || effects.TooLong(decl.Node().Pos(), pos) {
			return sum, false
		}
		if !c.canMove(a.most, effects.Following(decl, pos)) {
			return sum, false
		}
		sum = sum.plus(a.most)
	}
	return sum, true
}

// additionsTo returns the calls and slicings that use the capacity of the local slice v.
func (c *checker) additionsTo(v *types.Var) (all []addition) {
	for _, use := range c.Effects.Uses(v) {
		for at := use.Ident; c.operandOf(at.Parent().Node()) == at.Node(); at = at.Parent() {
			if a, adding := c.extension(at.Parent()); adding {
				all = append(all, a)
			}
		}
	}
	return all
}

// isStep reports whether additions take the slice v to a capacity of room by themselves.
func (c *checker) isStep(room int64, v *types.Var, additions []addition) bool {
	var adds []count
	for _, a := range additions {
		if !a.bounded {
			return false
		}
		adds = append(adds, a.most)
	}
	return c.stepWithin(grownRoom, v.Type().Underlying().(*types.Slice).Elem(), adds) == room
}

// extension returns what the call or slicing at uses of the capacity of its operand.
func (c *checker) extension(at inspector.Cursor) (a addition, usesCapacity bool) {
	a.Cursor = at
	call, ok := at.Node().(*ast.CallExpr)
	if !ok {
		isAssigned := at.ParentEdgeKind() == edge.AssignStmt_Rhs || c.operandOf(at.Parent().Node()) == at.Node()
		return a, at.Node().(*ast.SliceExpr).Low != nil && isAssigned
	}
	switch name := typed.CalleeIn(c.TypesInfo, call, "strconv"); {
	case c.Effects.Builtin(call) == "append":
		a.most, a.bounded = c.appendedBy(call)
	case name == "AppendInt" || name == "AppendUint":
		a.most, a.bounded = count{constant: longestNumber}, c.hasWideBase(call)
	}
	return a, true
}

// growthsOnStack returns the statements that extend the local slice v by an amount that is not
// constant. It returns none unless the memory of v is only ever reached through v, and could be on the stack.
func (c *checker) growthsOnStack(v *types.Var) (growths []ast.Node) {
	if c.Effects.Access(v).Has(effects.Addressed|effects.Detached) || c.Model.VarEscapes(v) != model.No {
		return nil
	}
	for _, use := range c.Effects.Uses(v) {
		at := use.Ident
		if at.ParentEdgeKind() == edge.AssignStmt_Lhs {
			if assign := at.Parent().Node().(*ast.AssignStmt); len(assign.Lhs) > 1 || c.derivedFrom(assign.Rhs[0]) != v {
				return nil
			}
			continue
		}
		if c.inOpaqueBody(at, v) {
			return nil
		}
		extended := false
		for c.derivedFrom(at.Parent().Node()) == v && c.operandOf(at.Parent().Node()) == at.Node() {
			at = at.Parent()
			extended = extended || is.A[*ast.CallExpr](at.Node())
		}
		assign, _ := at.Parent().Node().(*ast.AssignStmt)
		switch returnsToV := assign != nil && c.Effects.Var(assign.Lhs[0]) == v; {
		case returnsToV && extended && c.addsUnknownAmount(at, v):
			growths = append(growths, assign)
		case !returnsToV && (extended || !c.isBorrowedOnStack(at)):
			return nil
		}
	}
	return growths
}

// inOpaqueBody reports whether the use at of v is in the body of a range over a function that does not
// assign v. That closure takes a copy, so the model of v does not tell whether the copy escapes.
func (c *checker) inOpaqueBody(at inspector.Cursor, v *types.Var) bool {
	for loop := range effects.Loops(at) {
		if loop.Node().Pos() > v.Pos() && is.RangeOverFunc(c.TypesInfo, loop.Node()) && !c.Effects.AccessIn(v, loop.Node()).Has(effects.Written) {
			return true
		}
	}
	return false
}

// operandOf returns s for a slicing that stays within the length of s, or a call that extends s.
func (c *checker) operandOf(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.SliceExpr:
		if c.Effects.StaysWithinLength(n) {
			return n.X
		}
	case *ast.CallExpr:
		if c.Effects.Extends(n) {
			return n.Args[0]
		}
	}
	return nil
}

// derivedFrom returns the variable of which n is such a slice or extension, or nil.
func (c *checker) derivedFrom(n ast.Node) *types.Var {
	e := c.operandOf(n)
	if v := c.Effects.Var(e); v != nil || e == nil {
		return v
	}
	return c.derivedFrom(e)
}

// addsUnknownAmount reports whether the extension at is more than a few elements, once in the life of v.
func (c *checker) addsUnknownAmount(at inspector.Cursor, v *types.Var) bool {
	call, _ := at.Node().(*ast.CallExpr)
	addsMany := call != nil && (call.Ellipsis.IsValid() || c.Effects.Builtin(call) == "")
	return addsMany || c.Paths.At(at.Node().Pos()).RepeatsSince(v.Pos())
}

// isBorrowedOnStack reports whether the slice at is used without being kept, even in the eyes of the compiler.
func (c *checker) isBorrowedOnStack(at inspector.Cursor) bool {
	call, isCall := at.Parent().Node().(*ast.CallExpr)
	if isCall && !c.TypesInfo.Types[call.Fun].IsType() && c.Effects.Builtin(call) == "" && !idiom.Lent(c.Pass, at) {
		return false
	}
	return at.ParentEdgeKind() != edge.SelectorExpr_X && c.roleOfValue(at, false) == peeks
}
