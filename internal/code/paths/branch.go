package paths

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// condition returns what b branches on, or nil. For a case of a switch with a tag, that is the
// comparison with the tag.
func (b *block) condition(tags map[ast.Stmt]ast.Expr) ast.Expr {
	if len(b.Succs) != 2 || len(b.Nodes) == 0 {
		return nil
	}
	last, _ := b.Nodes[len(b.Nodes)-1].(ast.Expr)
	switch s := b.Succs[1].Stmt.(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return last
	case *ast.CaseClause:
		if tag, ok := tags[s]; !ok {
			return nil // a type switch
		} else if tag != nil {
			return &ast.BinaryExpr{X: tag, Op: token.EQL, Y: last}
		}
		return last
	}
	return nil
}

// implied visits the operands of !, && and || whose outcomes follow from that of cond.
func implied(cond ast.Expr, outcome bool) iter.Seq2[ast.Expr, bool] {
	return func(yield func(ast.Expr, bool) bool) { visitImplied(cond, outcome, yield) }
}

func visitImplied(cond ast.Expr, outcome bool, yield func(ast.Expr, bool) bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case nil:
		return true
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return visitImplied(e.X, !outcome, yield)
		}
	case *ast.BinaryExpr:
		if is.ShortCircuit(e) && outcome == (e.Op == token.LAND) {
			return visitImplied(e.X, outcome, yield) && visitImplied(e.Y, outcome, yield)
		}
	}
	return yield(ast.Unparen(cond), outcome)
}

// nilTest takes apart x == nil and x != nil, and says what the outcome makes of x.
func (p *Paths) nilTest(cond ast.Expr, outcome bool) (operand ast.Expr, isNil bool) {
	if test, ok := cond.(*ast.BinaryExpr); ok {
		switch isNil = outcome == (test.Op == token.EQL); {
		case p.isNil(test.Y):
			return test.X, isNil
		case p.isNil(test.X):
			return test.Y, isNil
		}
	}
	return nil, false
}

func (p *Paths) isNil(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "nil" && p.info.Types[e].IsNil()
}

// findRareEdges marks the edges into code that handles a failure, runs once or never runs.
func (g *graph) findRareEdges() {
	for _, b := range g.order {
		if len(b.succs) != 2 {
			continue
		}
		for i, next := range b.succs {
			if next.ends != normally {
				continue // it is cold as it is
			}
			// What follows "if err == nil { return }" may be a fallback that does real work.
			isBranch := next.Kind != cfg.KindIfDone && next.Kind != cfg.KindForDone && next.Kind != cfg.KindRangeDone
			isBody := next.Kind == cfg.KindForBody || next.Kind == cfg.KindRangeBody
			b.rare[i] = isBranch && !isBody && g.handlesFailure(b, i)
			for test, holds := range implied(b.cond, i == 0) {
				b.rare[i] = b.rare[i] || g.isUnusual(test, holds) || g.initialises(b, next, test, holds)
			}
		}
	}
}

func (g *graph) handlesFailure(b *block, succ int) bool {
	next := b.succs[succ]
	return g.showsError(b.cond, succ == 0) || g.isCancelled(next) || slices.ContainsFunc(next.Nodes, g.reportsFailure)
}

// showsError reports whether the outcome of cond shows that an error has occurred.
func (g *graph) showsError(cond ast.Expr, outcome bool) bool {
	for test, holds := range implied(cond, outcome) {
		if g.testShowsError(test, holds) {
			return true
		}
	}
	return false
}

// testShowsError is showsError for a test that implied takes apart no further.
func (g *graph) testShowsError(test ast.Expr, holds bool) bool {
	if operand, isNil := g.nilTest(test, holds); operand != nil && !isNil && g.isErrorValue(operand) {
		return true
	}
	switch test := test.(type) {
	case *ast.BinaryExpr:
		if is.ShortCircuit(test) { // either operand may have decided it
			return g.showsError(test.X, holds) && g.showsError(test.Y, holds)
		}
		return holds == (test.Op == token.EQL) && (g.makesFailure(test.X) || g.makesFailure(test.Y))
	case *ast.CallExpr:
		return holds && known(typed.Callee(g.info, test)) == matchesError && !slices.ContainsFunc(test.Args, g.isSignal)
	}
	return false
}

// isCancelled reports whether b is the body of "case <-ctx.Done():".
func (g *graph) isCancelled(b *block) bool {
	if b.Kind != cfg.KindSelectCaseBody {
		return false
	}
	if s, ok := b.Stmt.(*ast.CommClause).Comm.(*ast.ExprStmt); ok {
		receive, ok := s.X.(*ast.UnaryExpr)
		return ok && known(typed.Callee(g.info, receive.X)) == cancels
	}
	return false
}

// reportsFailure reports whether n stores, collects or hands on an error that is not nil.
func (p *Paths) reportsFailure(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		last, to := n.Rhs[len(n.Rhs)-1], p.info.TypeOf(n.Lhs[len(n.Lhs)-1])
		if call, ok := last.(*ast.CallExpr); ok && p.callsBuiltin(call, "append") {
			return slices.ContainsFunc(call.Args[1:], p.makesFailure)
		}
		return isError(to) && p.isFailure(last, to)
	case *ast.SendStmt:
		return p.makesFailure(n.Value)
	case *ast.ExprStmt:
		call, ok := n.X.(*ast.CallExpr)
		return ok && (p.OfCall(call).Reports || slices.ContainsFunc(call.Args, p.makesFailure))
	}
	return false
}

// isUnusual reports whether the outcome of test is impossible, or shows a panic or that a log level is on.
func (g *graph) isUnusual(test ast.Expr, holds bool) bool {
	if value := g.info.Types[test].Value; value != nil && value.Kind() == constant.Bool {
		return constant.BoolVal(value) != holds
	}
	if operand, isNil := g.nilTest(test, holds); operand != nil {
		return !isNil && g.isRecovered(operand)
	}
	isLevel := len(g.levels) > 0 && slices.Contains(g.levels, g.object(test))
	return holds && (isLevel || known(typed.Callee(g.info, test)) == asksLogLevel)
}

// isRecovered reports whether e is a call of recover, or a variable that holds its result.
func (g *graph) isRecovered(e ast.Expr) bool {
	return g.callsBuiltin(e, "recover") || len(g.recovered) > 0 && slices.Contains(g.recovered, g.object(e))
}

// initialises reports whether the edge from b to next finds lasting state nil, and next sets it.
func (g *graph) initialises(b, next *block, test ast.Expr, holds bool) bool {
	state, isNil := g.nilTest(test, holds)
	if !isNil || state == nil || g.isErrorValue(state) {
		return false
	}
	repeated := g.start // of the code that runs again
	if b.loop != &g.whole {
		repeated = b.loop.head.Stmt.Pos()
	}
	return g.lasts(state, repeated) && slices.ContainsFunc(next.Nodes, func(n ast.Node) bool {
		assign, ok := n.(*ast.AssignStmt)
		return ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return g.object(e) == g.object(state) })
	})
}

// lasts reports whether state is the same variable each time that the code from repeated on runs.
func (g *graph) lasts(state ast.Expr, repeated token.Pos) bool {
	v, ok := g.object(state).(*types.Var)
	switch {
	case !ok:
		return false
	case v.IsField():
		selector, ok := ast.Unparen(state).(*ast.SelectorExpr)
		if !ok || types.Identical(v.Type(), g.info.TypeOf(selector.X)) {
			return false // each node of a list or tree has its own link
		}
		owner, _ := g.object(selector.X).(*types.Var)
		return owner != nil && owner.Kind() == types.RecvVar || g.lasts(selector.X, repeated)
	}
	return is.Global(v) || v.Pos() < repeated
}

func (p *Paths) callsBuiltin(e ast.Expr, name string) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	id, ok := ast.Unparen(call.Fun).(*ast.Ident)
	return ok && id.Name == name && is.A[*types.Builtin](p.info.Uses[id])
}
