package prealloc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// A slice that has grown mostly has room for one more element, and one of an exact size has none. So a fix
// gives that size only to a local variable that is then just read, or returned to callers that just read it.

// isFinal reports whether the slice of l gets its last element before end.
func (c *checker) isFinal(l *life, end token.Pos) bool {
	if len(l.path) > 0 || l.inherited {
		return false
	}
	isReturned := l.root.Kind() == types.ResultVar
	for _, m := range l.all {
		switch {
		case m.role == fills && l.start.Node().Pos() < m.pos() && m.pos() < end:
		case m.role == returns && m.ParentEdgeKind() == edge.ReturnStmt_Results && !c.Effects.AccessIn(l.root, m.Node()).Has(effects.Captured):
			isReturned = true
		case !c.addsNothing(m):
			return false
		}
	}
	return !isReturned || c.callersOnlyRead(l.start, l.expr)
}

// hasFinalBytes is like isFinal for the slices that Bytes returns of w.
func (c *checker) hasFinalBytes(w writer) bool {
	return !slices.ContainsFunc(c.Effects.Uses(w.Var), func(use effects.Use) bool {
		call := use.Ident.Parent().Parent()
		if _, method := typed.Method(call.Node()); method != "Bytes" || use.Ident.ParentEdgeKind() != edge.SelectorExpr_X {
			return false
		}
		if call.ParentEdgeKind() == edge.ReturnStmt_Results {
			return !c.callersOnlyRead(call, call.Node().(ast.Expr))
		}
		return !c.resultsAreOnlyRead(call)
	})
}

// addsNothing reports whether m neither appends to a slice nor hands it to code that may.
func (c *checker) addsNothing(m mention) bool {
	return m.role == sets || m.role == peeks || m.role == testsNil || m.role != fills && c.isConsumed(m.Cursor)
}

// isConsumed reports whether the slice at has no methods, and goes to a known standard function that
// returns no such slice, as those of fmt do.
func (c *checker) isConsumed(at inspector.Cursor) bool {
	if at.ParentEdgeKind() != edge.CallExpr_Args {
		return false
	}
	slice, call := c.TypesInfo.TypeOf(at.Node().(ast.Expr)), at.Parent().Node().(*ast.CallExpr)
	if !is.A[*types.Slice](slice) || !effects.Calculates(typed.Callee(c.TypesInfo, call)) {
		return false
	}
	for result := range c.Effects.Core(call.Fun).(*types.Signature).Results().Variables() {
		for t, ok := typed.Core(result.Type()).(*types.Slice); ok; t, ok = t.Elem().(*types.Slice) {
			if types.Identical(t, slice) {
				return false
			}
		}
	}
	return true
}

// callersOnlyRead reports whether the package only reads the slices like e that the function around at returns.
func (c *checker) callersOnlyRead(at inspector.Cursor, e ast.Expr) bool {
	function, _ := effects.Func(at)
	decl, ok := function.Node().(*ast.FuncDecl)
	switch {
	case !ok:
		return false // the calls of a func literal have no name to be found by
	case !slices.ContainsFunc(decl.Type.Results.List, func(f *ast.Field) bool { return c.isLike(f.Type, e) }):
		return false // it leaves in an interface
	}
	name := decl.Name.Name
	return !c.handedOn.For(decl.Pos()).Has(name) && !c.Effects.NameUsedInOtherBuild(name)
}

func (c *checker) isLike(a, b ast.Expr) bool {
	return types.Identical(c.Effects.Core(a), c.Effects.Core(b))
}

// noteHandedOn notes the names of the package's functions, and of any methods, whose results may be more than read.
func (c *checker) noteHandedOn(note survey.Noter) {
	isSlice := func(v *types.Var) bool { return is.A[*types.Slice](typed.Core(v.Type())) }
	for at := range c.Survey.Nodes(c.Inspector.Root(), (*ast.Ident)(nil)) {
		fn, ok := c.TypesInfo.Uses[at.Node().(*ast.Ident)].(*types.Func)
		if !ok || fn.Pkg() != c.Pkg && fn.Signature().Recv() == nil {
			continue
		}
		if !slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), isSlice) {
			continue
		}
		callee := at
		if at.ParentEdgeKind() == edge.SelectorExpr_Sel {
			callee = at.Parent()
		}
		if callee.ParentEdgeKind() != edge.CallExpr_Fun || !c.resultsAreOnlyRead(callee.Parent()) {
			note(at.Node().Pos(), fn.Name(), "")
		}
	}
}

// resultsAreOnlyRead reports whether the results of call are read on the spot, or in local variables.
func (c *checker) resultsAreOnlyRead(call inspector.Cursor) bool {
	assign, ok := call.Parent().Node().(*ast.AssignStmt)
	if !ok {
		isSingle := !is.A[*types.Tuple](c.TypesInfo.TypeOf(call.Node().(ast.Expr)))
		return isSingle && c.addsNothing(c.classify(call, true, false))
	}
	return !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
		if is.Blank(e) || is.Basic(c.Effects.Core(e), types.IsConstType) || c.TypesInfo.TypeOf(e) == typed.Error {
			return false
		}
		t, ok := c.targetOf(e)
		if !ok || len(t.path) > 0 || t.root.Kind() != types.LocalVar || !is.A[*types.Slice](c.Effects.Core(e)) {
			return true
		}
		return slices.ContainsFunc(c.mentions(t), func(m mention) bool { return !c.addsNothing(m) })
	})
}

// mayBeDropped reports whether the slice is returned after the run, but not on every path that succeeds. The
// compiler appends its first elements on the stack and moves them at the return, where make is on the heap at once.
func (r *reservation) mayBeDropped() bool {
	if r.root.Kind() != types.ResultVar && !has(r.all, returns) {
		return false
	}
	for range effects.Loops(r.first) {
		return true // the next iteration drops it
	}
	function, _ := effects.Func(r.first)
	for _, stmt := range effects.Returns(function) {
		hasSlice := len(stmt.Results) == 0 && r.root.Kind() == types.ResultVar || has(between(r.all, stmt.Pos(), stmt.End()), returns)
		if !hasSlice && !r.Paths.At(stmt.Pos()).Fails && r.Paths.Reaches(r.fill.pos(), stmt.Pos()) {
			return true
		}
	}
	return false
}
