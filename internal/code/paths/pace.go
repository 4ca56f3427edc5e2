package paths

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

// few is the most turns that a Brief loop takes.
const few = 8

// isBrief reports whether loop is known to take few turns.
func (p *Paths) isBrief(loop ast.Stmt) bool {
	switch loop := loop.(type) {
	case *ast.ForStmt:
		turns, ok := p.countedTurns(loop)
		return ok && turns <= few
	case *ast.RangeStmt:
		return p.hasFew(ast.Unparen(loop.X))
	}
	return false
}

func (p *Paths) hasFew(e ast.Expr) bool {
	if n, ok := p.integer(e); ok {
		return n <= few
	}
	t := p.info.TypeOf(e)
	if t == nil {
		return false
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() <= few
	case *types.Slice:
		if name := typeName(t.Elem()); strings.HasSuffix(name, "Option") || strings.HasSuffix(name, "Opt") {
			return true // callers write these out one by one
		}
	}
	literal, ok := e.(*ast.CompositeLit)
	return ok && len(literal.Elts) <= few
}

// countedTurns returns the turns of "for i := a; i < b; i += c" and its like, for constants.
func (p *Paths) countedTurns(loop *ast.ForStmt) (float64, bool) {
	init, _ := loop.Init.(*ast.AssignStmt)
	cond, _ := loop.Cond.(*ast.BinaryExpr)
	if init == nil || cond == nil {
		return 0, false
	}
	counter := p.object(init.Lhs[0])
	from, fromKnown := p.integer(init.Rhs[0])
	to, toKnown := p.integer(cond.Y)
	step := p.step(loop.Post, counter)
	if !fromKnown || !toKnown || step == 0 || p.object(cond.X) != counter {
		return 0, false
	}
	turns := (to - from) / step
	if cond.Op == token.LEQ || cond.Op == token.GEQ {
		turns++
	}
	return turns, turns >= 0
}

// step returns the constant that post adds to counter, or 0.
func (p *Paths) step(post ast.Stmt, counter types.Object) float64 {
	var changed ast.Expr
	var op token.Token
	size := 1.0
	switch post := post.(type) {
	case *ast.IncDecStmt:
		changed, op = post.X, post.Tok
	case *ast.AssignStmt:
		changed, op = post.Lhs[0], post.Tok
		size, _ = p.integer(post.Rhs[0])
	}
	switch {
	case changed == nil || p.object(changed) != counter:
	case op == token.INC || op == token.ADD_ASSIGN:
		return size
	case op == token.DEC || op == token.SUB_ASSIGN:
		return -size
	}
	return 0
}

// integer returns the value of an integer constant, in a form that cannot overflow.
func (p *Paths) integer(e ast.Expr) (float64, bool) {
	value := p.info.Types[e].Value
	if value == nil || value.Kind() != constant.Int {
		return 0, false
	}
	n, _ := constant.Float64Val(value)
	return n, true
}

// receivePace returns the pace of receiving from e. To wait for a timer is to sleep.
func (p *Paths) receivePace(e ast.Expr) Pace {
	t := p.info.TypeOf(e)
	if t == nil {
		return Busy
	}
	channel, ok := t.Underlying().(*types.Chan)
	if !ok {
		return Busy
	}
	if name := channel.Elem().String(); name == "time.Time" || name == "os.Signal" {
		return Slow
	}
	return Waiting
}

// selectPace returns Slow if s waits for a timer, and Busy if it does not wait at all.
func (p *Paths) selectPace(s *ast.SelectStmt) Pace {
	pace := Waiting
	for _, clause := range s.Body.List {
		var e ast.Expr
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			return Busy
		case *ast.ExprStmt:
			e = comm.X
		case *ast.AssignStmt:
			e = comm.Rhs[0]
		}
		// A timer whose clause gives up is a deadline, which says nothing of the rate.
		if receive, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && !givesUp(clauseBody(clause)) {
			pace = max(pace, p.receivePace(receive.X))
		}
	}
	return pace
}

func givesUp(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	_, returns := list[len(list)-1].(*ast.ReturnStmt)
	return returns
}

// isSlowMethod recognises the set-up of files and connections behind an interface, which has no
// body to show it. File system interfaces borrow the names of package os.
func isSlowMethod(fn *types.Func) bool {
	signature := fn.Signature()
	if signature.Recv() == nil || !types.IsInterface(signature.Recv().Type()) || errorResult(signature) == nil {
		return false
	}
	switch fn.Name() {
	case "Open", "OpenFile", "Create", "ReadFile", "WriteFile", "ReadDir", "Stat", "Lstat", "Readlink",
		"Mkdir", "MkdirAll", "RemoveAll", "Rename", "Symlink", "Chmod", "Dial":
		return signature.Params().Len() > 0 && signature.Params().At(0).Type() == types.Typ[types.String]
	case "Accept", "RoundTrip":
		return fn.Pkg().Path() == "net" || fn.Pkg().Path() == "net/http"
	}
	return false
}
