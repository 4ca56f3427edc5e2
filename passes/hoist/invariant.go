package hoist

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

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

// isComputation reports whether the expression at is a call or a whole concatenation, whose result
// is a string, a slice or a map.
func (c *checker) isComputation(at inspector.Cursor) bool {
	e := at.Node().(ast.Expr)
	if is.A[*ast.CompositeLit](e) {
		return false
	}
	if binary, ok := e.(*ast.BinaryExpr); ok && (binary.Op != token.ADD || c.isJoinedOn(at)) {
		return false
	}
	if operand, ok := typed.Converted(c.TypesInfo, e); ok && c.isConstant(operand) {
		return false // see constantBytes
	}
	tv := c.TypesInfo.Types[e]
	isDiscarded := at.ParentEdgeKind() == edge.ExprStmt_X || is.Postponed(at)
	if tv.Value != nil || tv.Type == nil || isDiscarded {
		return false
	}
	switch t := tv.Type.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0
	case *types.Slice, *types.Map:
		return c.Effects.Builtin(e) == ""
	}
	return false
}

// isJoinedOn reports whether the concatenation at has no object of its own, because the compiler makes
// it a part of the one around it, or writes it straight to a slice.
func (c *checker) isJoinedOn(at inspector.Cursor) bool {
	switch parent := at.Parent().Node().(type) {
	case *ast.ParenExpr:
		return c.isJoinedOn(at.Parent())
	case *ast.BinaryExpr:
		return parent.Op == token.ADD
	case *ast.AssignStmt:
		return parent.Tok == token.ADD_ASSIGN
	}
	_, isConverted := typed.Converted(c.TypesInfo, at.Parent().Node())
	return isConverted
}

// shareable returns where the value at goes, if one value can serve for all evaluations.
func (c *checker) shareable(at inspector.Cursor) (binding, bool) {
	b, ok := c.bind(at)
	if is.Basic(c.TypesInfo.TypeOf(at.Node().(ast.Expr)), types.IsString) {
		if !ok {
			b = binding{uses: []inspector.Cursor{at}}
		}
		return b, true
	}
	return b, ok && all(b.uses, c.onlyReads)
}

// onlyReads reports whether a use of a slice or map keeps nothing that could change it.
func (c *checker) onlyReads(use inspector.Cursor) bool {
	t := c.TypesInfo.TypeOf(use.Node().(ast.Expr))
	if is.Named(t, "net/url", "Values") {
		return methodCalled(use) == "Get" || methodCalled(use) == "Has"
	}
	slice, ok := t.Underlying().(*types.Slice)
	if !ok || !is.A[*types.Basic](slice.Elem().Underlying()) {
		return false // an element could refer to something that changes
	}
	return c.isWritten(use) || c.Effects.Borrowed(use)
}

// isWritten reports whether use is given to an io.Writer, which may neither change nor keep it.
func (c *checker) isWritten(use inspector.Cursor) bool {
	if use.ParentEdgeKind() != edge.CallExpr_Args {
		return false
	}
	fn := typed.Callee(c.TypesInfo, use.Parent().Node())
	return fn != nil && fn.Name() == "Write" && c.keepsIOContract(fn)
}

// keepsIOContract reports whether fn is a method that package io forbids to keep its buffer.
func (c *checker) keepsIOContract(fn *types.Func) bool {
	if fn.Signature().Recv() == nil || !is.IOMethod(fn) {
		return false
	}
	// A method of the program need not be meant as that of io.Reader or io.Writer.
	return is.Standard(fn.Pkg().Path()) && !c.Model.Editable(fn)
}

// unchanged reports a computation that allocates, and has the same result on every call or iteration.
func (c *checker) unchanged(at inspector.Cursor) (reported bool) {
	e := at.Node().(ast.Expr)
	if c.Paths.At(e.Pos()).Loop == nil && c.mentionsParameter(e) {
		return false
	}
	if _, pure := c.Values.Inputs(e); !pure {
		return false
	}
	garbage := c.GarbageOf(e)
	b, ok := c.shareable(at)
	if garbage.Objects == 0 || !ok {
		return false
	}
	cost := check.Cost{Node: e, What: model.Text(e) + " is computed", Price: garbage.Price()}
	switch {
	case c.Values.Unchanging(e):
		cost.Rule, cost.Why = ruleConstant, "it is inside the function, though its operands never change"
		cost.Remedy, cost.Fix = c.computedOnce(at, b)
	case c.Paths.At(e.Pos()).Cold, isKept(at) && c.isInBranch(at):
		return false
	case c.invariant(at, e):
		cost.Rule, cost.Why = ruleInvariant, "it is inside the loop, which does not change its operands"
		cost.Remedy = finding.Proven("compute it once for the loop", finding.Obscure)
		if fix, isPlain := c.oncePerLoop(at, b, garbage); fix != nil {
			if cost.Fix = fix.Build(); isPlain && c.isCostly(e) {
				cost.Remedy.Clarity = finding.Longer
			}
		}
	default:
		return false
	}
	c.Record(cost)
	return true
}

// isCostly reports whether e is sure to allocate, as parsing a query is.
func (c *checker) isCostly(e ast.Expr) bool {
	return c.GarbageOf(e).Sure || is.Named(c.TypesInfo.TypeOf(e), "net/url", "Values")
}

// isKept reports whether at is part of an assignment to what was declared before, as a cached value is.
func isKept(at inspector.Cursor) bool {
	assign, ok := rewrite.StatementAround(at).Node().(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN
}

// isInBranch reports whether it takes more than getting past a continue or break for an iteration to run at.
func (c *checker) isInBranch(at inspector.Cursor) bool {
	place := c.Paths.At(at.Node().Pos())
	stmt, leads := statementOf(at)
	return !place.Unconditional() && (!leads || stmt.Parent().Parent().Node() != place.Loop)
}

func (c *checker) mentionsParameter(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		if v, ok := c.TypesInfo.Uses[id].(*types.Var); ok && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar) {
			return true
		}
	}
	return false
}

// oncePerLoop lets the first iteration compute a value for all, so that a loop that does not run
// pays nothing. If an iteration is certain, the fix is plain: it computes the value before the loop.
//
//	                                var dir string
//	                                var dirKnown bool
//	for _, name := range names {    for _, name := range names {
//		dir := path.Join(a, b)  =>      if !dirKnown {
//		...                                 dir, dirKnown = path.Join(a, b), true
//	}                                   }
func (c *checker) oncePerLoop(at inspector.Cursor, b binding, garbage check.Garbage) (fix *rewrite.Fix, isPlain bool) {
	e := at.Node().(ast.Expr)
	loop, canLeave := c.loopToLeave(at, e)
	stmt, canLead := c.statementLedBy(at)
	if !canLeave || !canLead {
		return nil, false
	}
	if stmt == loop || !is.Within(stmt.Node(), loop.Node()) {
		return nil, false // it is in the header, where no statement can go before it
	}
	isCertain := c.Paths.StartsLoop(stmt.Node(), loop.Node()) && !c.Values.CanPanic(e) && !c.setsOperands(loop, e)
	_, isConversion := typed.Converted(c.TypesInfo, e)
	// A conversion can share its operand's bytes, and a result can be on the stack though an operand is not.
	mayCostNothing := isConversion && !c.Model.AlwaysEscapes(e) || c.Model.Escapes(e) == model.No
	if (garbage.OnStack || mayCostNothing) && !isCertain {
		return nil, false // a variable that outlives the iteration would move it to the heap
	}
	fix = c.src.Fix(stmt, "Compute it once for the loop")
	declaresIt := b.alone() && b.decl == stmt
	keepsName := declaresIt && c.claim(b.variable, loop)
	var name string
	if keepsName {
		name = b.variable.Name()
		fix.Redeclare(name)
	} else {
		name = fix.Fresh(c.nameFor(e)...)
		fix.Replace(e, name)
	}
	if isCertain {
		if fix.InsertBefore(loop, name+" := "+fix.AtMargin(e)); keepsName {
			fix.DeleteStmt(stmt)
		}
		return fix, true
	}
	known := fix.Fresh(name + "Known") // the value itself may be empty
	value := strings.ReplaceAll(fix.AtMargin(e), "\n", "\n\t")
	first := fmt.Sprintf("if !%s {\n\t%s, %[1]s = %[3]s, %[4]s\n}", known, name, value, fix.Builtin("true"))
	if keepsName {
		fix.ReplaceStmt(stmt, first)
	} else {
		fix.InsertBefore(stmt, first)
	}
	fix.InsertBefore(loop, "var "+name+" "+fix.At(loop).Type(c.TypesInfo.TypeOf(e)), "var "+known+" "+fix.Builtin("bool"))
	return fix, false
}

// setsOperands reports whether loop may assign a variable of e, as its init statement can without
// making one iteration differ from another.
func (c *checker) setsOperands(loop inspector.Cursor, e ast.Expr) bool {
	inputs, _ := c.Values.Inputs(e)
	return slices.ContainsFunc(inputs, func(input ast.Expr) bool {
		v := c.Effects.Var(input)
		return v != nil && c.Effects.AccessIn(v, loop.Node()).Has(effects.Written)
	})
}
