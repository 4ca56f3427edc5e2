package heat

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Work is estimated in nanoseconds, from syntax, signatures and the size of inlined callees. Only the
// order of magnitude counts.
const (
	nodeWork     = 0.1 // a node of syntax, or a unit of inlining cost
	accessorWork = 2   // an indirect call that can only compute a number from numbers
	lookupWork   = 10  // a map access
	callWork     = 30  // any other call
	waitingWork  = 500 // a call that can fail or be cancelled, or a step that waits for another goroutine

	innerIterations = 8
	leafCost        = 50 // an inlined function that costs more calls another
)

var startsGoroutine = []string{"(*sync.WaitGroup).Go", "(*golang.org/x/sync/errgroup.Group).Go"}

// work estimates one iteration of a loop or one call of a function, with all its branches but the cold.
func (m *Map) work(n ast.Node) float64 {
	if known, ok := m.works.Load(n); ok {
		return known.(float64)
	}
	if is.A[*ast.LabeledStmt](n) { // a loop of gotos goes on past its label's statement
		return m.work(m.paths.Decl(n.Pos()))
	}
	total := 0.0
	ast.Inspect(n, func(inner ast.Node) bool {
		switch inner := inner.(type) {
		case nil:
			return false
		case *ast.FuncLit:
			_, runsElsewhere := m.literals()[inner]
			return inner == n || !runsElsewhere
		case *ast.ForStmt, *ast.RangeStmt:
			if inner != n {
				total += innerIterations * m.work(inner)
				return false
			}
		}
		if m.counts(inner, n) {
			total += m.workOf(inner)
		}
		return true
	})
	m.works.Store(n, total)
	return total
}

// counts reports whether inner runs in a normal iteration or call of outer.
func (m *Map) counts(inner, outer ast.Node) bool {
	place := m.paths.At(inner.Pos())
	if isLoop := is.A[ast.Stmt](outer); !isLoop || inner == outer {
		return !place.Cold
	}
	return !place.Cold && place.Loop != nil && is.Within(place.Loop, outer)
}

// workOf estimates n without its operands.
func (m *Map) workOf(n ast.Node) float64 {
	info := m.pass.TypesInfo
	switch n := n.(type) {
	case *ast.SelectStmt:
		return waitingWork
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return waitingWork
		}
	case *ast.RangeStmt:
		if is.A[*types.Chan](typed.Core(info.TypeOf(n.X))) {
			return waitingWork
		}
	case *ast.IndexExpr:
		if t := info.TypeOf(n.X); t != nil && is.A[*types.Map](typed.Core(t)) {
			return lookupWork
		}
	case *ast.CallExpr:
		if fun := info.Types[n.Fun]; fun.IsValue() && !is.A[*ast.FuncLit](n.Fun) {
			return m.workOfCall(n)
		}
	}
	return nodeWork
}

func (m *Map) workOfCall(call *ast.CallExpr) float64 {
	callee := typeutil.StaticCallee(m.pass.TypesInfo, call)
	if callee != nil && slices.Contains(startsGoroutine, callee.FullName()) {
		return waitingWork
	}
	if callee != nil && m.model.InliningCost(callee) <= leafCost {
		return nodeWork * float64(m.model.InliningCost(callee))
	}
	sig, ok := typed.Core(m.pass.TypesInfo.TypeOf(call.Fun)).(*types.Signature)
	if !ok {
		return callWork
	}
	onlyNumbers := sig.Results().Len() > 0
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			if is.Named(v.Type(), "context", "Context") || v.Type() == typed.Error {
				return waitingWork
			}
			onlyNumbers = onlyNumbers && is.Basic(v.Type(), types.IsNumeric|types.IsBoolean)
		}
	}
	if callee == nil && onlyNumbers {
		return accessorWork
	}
	return callWork
}
