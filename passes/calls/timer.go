package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkAfter reports a time.After that only sleeps, or that a loop selects on.
func (k checker) checkAfter(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	receive := c.Parent()
	if receive.ParentEdgeKind() != edge.ExprStmt_X || !is.A[*ast.UnaryExpr](receive.Node()) {
		return // the channel or the time may be kept
	}
	cost := check.Cost{Rule: timerRule, Node: call, What: "time.After allocates a timer and a channel", Price: finding.Price{Nanos: 150, Allocs: 3}}
	stmt := receive.Parent()
	if stmt.ParentEdgeKind() != edge.CommClause_Comm {
		fix := k.src.Fix(c, "Sleep")
		fix.Replace(receive.Node(), fix.Qualified("time", "Sleep")+k.src.Between(call.Lparen, call.End()))
		if k.integer(call.Args[0]) < int64(time.Microsecond) {
			fix.Refuse() // a timer that has expired is quicker than parking the goroutine
		}
		cost.Remedy, cost.Fix = fix.Offer("use time.Sleep", finding.AsClear)
		k.Record(cost)
		return
	}
	selection := rewrite.StatementAround(stmt)
	if loops := slices.Collect(effects.Loops(selection)); len(loops) > 0 && k.Paths.Reaches(call.Pos(), call.Pos()) {
		cost.Remedy, cost.Fix = k.shareTimer(c, selection, loops[0])
		k.Record(cost)
	}
}

// shareTimer makes one timer for a loop, when the select first runs. From Go 1.23, Reset discards a
// time that was not received, and a timer that is not stopped can be collected. Up to Go 1.26 a program
// can turn that off by GODEBUG, and then the channel has a buffer.
//
//	                                var timer *time.Timer
//	for {                           for {
//		select {                        if timer == nil {
//		case <-time.After(d):               timer = time.NewTimer(d)
//		                                } else {
//		                                    timer.Reset(d)
//		                                }
//		                                select {
//		                                case <-timer.C:
func (k checker) shareTimer(c, selection, loop inspector.Cursor) (finding.Remedy, *analysis.SuggestedFix) {
	const remedy = "make one timer before the loop, and Reset it before the select"
	call := c.Node().(*ast.CallExpr)
	if !is.AtLeast(k.Pkg.GoVersion(), "go1.23") {
		return finding.Conditional(remedy + ", if you first stop it and drain its channel"), nil
	}
	fix := k.src.Fix(loop, "Reuse one timer")
	duration, timer := call.Args[0], fix.Fresh("timer", "timeout")
	create := fix.Qualified("time", "NewTimer") + "(" + k.src.Text(duration) + ")"
	reset := timer + ".Reset(" + k.src.Text(duration) + ")"
	needsNew := timer + " == " + fix.Builtin("nil") + " {"
	if !is.AtLeast(k.Pkg.GoVersion(), "go1.27") {
		needsNew = timer + " == nil || " + fix.Builtin("cap") + "(" + timer + ".C) > 0 { // under asynctimerchan=1, Reset keeps a stale time"
	}
	fix.InsertBefore(loop, "var "+timer+" *"+fix.Qualified("time", "Timer"))
	fix.InsertBefore(selection, "if "+needsNew, "\t"+timer+" = "+create, "} else {", "\t"+reset, "}")
	fix.Replace(call, timer+".C")
	if is.RangeOverFunc(k.TypesInfo, loop.Node()) {
		fix.Refuse() // the body is a closure, which may move the variable to the heap
	}
	var clauses *ast.SelectStmt
	for inner := range c.Enclosing((*ast.SelectStmt)(nil)) {
		clauses = inner.Node().(*ast.SelectStmt)
		break
	}
	if isLabeled := selection.Node() != clauses; isLabeled && k.Paths.HasGoto(call.Pos()) {
		fix.Refuse() // a goto would skip the Reset
	}
	for _, operand := range earlierOperands(clauses, call.Pos()) {
		if fn := typed.Callee(k.TypesInfo, operand); !k.Effects.Pure(operand) && (fn == nil || fn.FullName() != "(context.Context).Done") {
			fix.Unless("an earlier case takes time to evaluate")
		}
		changesOperand := !k.Effects.Pure(duration) && (!k.Effects.Pure(operand) || k.Effects.Disturbs(duration, operand))
		if changesOperand || k.Effects.Disturbs(operand, duration) {
			fix.Unless("the duration and the other cases affect each other")
		}
	}
	return fix.Offer(remedy, finding.Longer)
}

// earlierOperands returns the channels and values that a select evaluates before pos.
func earlierOperands(selection *ast.SelectStmt, pos token.Pos) (operands []ast.Expr) {
	for _, clause := range selection.Body.List {
		if clause.End() > pos {
			break
		}
		var receive ast.Expr
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			operands = append(operands, comm.Chan, comm.Value)
		case *ast.ExprStmt:
			receive = comm.X
		case *ast.AssignStmt:
			receive = comm.Rhs[0]
		}
		if receive != nil {
			operands = append(operands, ast.Unparen(receive).(*ast.UnaryExpr).X)
		}
	}
	return operands
}
