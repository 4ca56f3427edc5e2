package paths

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A Count says how often a loop runs if nothing ends it early: once for each element of Over, or
// else for each Step from From up to To. A loop that counts down is reversed.
type Count struct {
	Over ast.Expr // an array or a pointer to one, a slice, a map, or a string, whose bytes stand for its runes

	From, To  ast.Expr // From is nil for 0
	Inclusive bool     // of To
	Step      int64
	Index     *types.Var // of a for clause; only its post statement changes it
	Bound     ast.Expr   // what a for clause compares Index with each time; the count holds if it stays the same

	N        int64
	Constant bool // N is the count
}

// Iterations counts those of a for or range statement.
func (p *Paths) Iterations(loop ast.Node) (Count, bool) {
	switch loop := loop.(type) {
	case *ast.ForStmt:
		return p.countSteps(loop)
	case *ast.RangeStmt:
		if is.Basic(typed.Core(p.info.TypeOf(loop.X)), types.IsInteger) {
			return p.fold(Count{To: loop.X, Step: 1}), true
		}
		return p.Elements(loop.X)
	}
	return Count{}, false
}

// StartsLoop reports whether stmt is the first in the body of a loop that runs at least once.
func (p *Paths) StartsLoop(stmt, loop ast.Node) bool {
	var body []ast.Stmt
	count, _ := p.Iterations(loop)
	runs := count.N > 0
	switch loop := loop.(type) {
	case *ast.ForStmt:
		body, runs = loop.Body.List, runs || loop.Cond == nil
	case *ast.RangeStmt:
		body = loop.Body.List
	}
	return runs && len(body) > 0 && body[0] == stmt
}

// Elements counts the elements of e, if it has a length that bounds a range over it.
func (p *Paths) Elements(e ast.Expr) (Count, bool) {
	count := Count{Over: e}
	t, _ := typed.Pointee(p.info.TypeOf(e))
	switch t := typed.Core(t).(type) {
	case *types.Array:
		count.N, count.Constant = t.Len(), true
	case *types.Slice:
		if literal, ok := ast.Unparen(e).(*ast.CompositeLit); ok {
			count.N, count.Constant = int64(len(literal.Elts)), true
			for _, element := range literal.Elts {
				count.Constant = count.Constant && !is.A[*ast.KeyValueExpr](element)
			}
		}
	case *types.Basic:
		text, ok := typed.String(p.info, e)
		count.N, count.Constant = int64(len(text)), ok
	case *types.Map:
	default:
		return Count{}, false
	}
	return count, true
}

// countSteps counts "for i := from; i < to; i++" and its relatives.
func (p *Paths) countSteps(loop *ast.ForStmt) (Count, bool) {
	init, _ := loop.Init.(*ast.AssignStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	if init == nil || test == nil {
		return Count{}, false
	}
	sets := is.PlainAssignment(init) && len(init.Lhs) == len(init.Rhs)
	index, _ := p.object(init.Lhs[0]).(*types.Var)
	if !sets || !p.isCounter(index, loop) || p.object(test.X) != index {
		return Count{}, false
	}
	for n := range ast.Preorder(test.Y) {
		if id, ok := n.(*ast.Ident); ok && p.info.Uses[id] == index {
			return Count{}, false
		}
	}
	count := Count{From: init.Rhs[0], To: test.Y, Step: p.step(loop.Post, index), Index: index, Bound: test.Y}
	for i, e := range init.Lhs { // for i, n := 0, len(xs); i < n; i++
		if v, _ := p.object(e).(*types.Var); v != nil && v == p.object(test.Y) {
			if !p.isCounter(v, loop) {
				return Count{}, false
			}
			count.To = init.Rhs[i]
		}
	}
	switch count.Inclusive = test.Op == token.LEQ || test.Op == token.GEQ; test.Op {
	case token.GTR, token.GEQ:
		count.From, count.To, count.Step = count.To, count.From, -count.Step
	case token.EQL, token.NEQ:
		return Count{}, false
	}
	if count.Step <= 0 {
		return Count{}, false
	}
	return p.fold(count), true
}

// isCounter reports whether v is a local integer that the body of loop does not change.
func (p *Paths) isCounter(v *types.Var, loop *ast.ForStmt) bool {
	if !is.Local(v) {
		return false
	}
	// A method with a pointer receiver takes an address without an operator.
	if named, ok := types.Unalias(v.Type()).(*types.Named); ok {
		if types.NewMethodSet(types.NewPointer(named)).Len() > types.NewMethodSet(named).Len() {
			return false
		}
	}
	return is.Basic(typed.Core(v.Type()), types.IsInteger) && !p.changes(v, loop.Body)
}

// step returns the constant that post adds to index, or 0.
func (p *Paths) step(post ast.Stmt, index *types.Var) int64 {
	switch post := post.(type) {
	case *ast.IncDecStmt:
		if p.object(post.X) == index {
			return signs[post.Tok]
		}
	case *ast.AssignStmt:
		if by, ok := typed.Integer(p.info, post.Rhs[0]); ok && p.object(post.Lhs[0]) == index {
			return signs[post.Tok] * by
		}
	}
	return 0
}

var signs = map[token.Token]int64{token.INC: 1, token.ADD_ASSIGN: 1, token.DEC: -1, token.SUB_ASSIGN: -1}

// fold works out N, if both ends are constants.
func (p *Paths) fold(count Count) Count {
	from, to := constant.MakeInt64(0), p.info.Types[count.To].Value
	if count.From != nil {
		from = p.info.Types[count.From].Value
	}
	if from == nil || to == nil {
		return count
	}
	distance, exact := constant.Int64Val(constant.ToInt(constant.BinaryOp(to, token.SUB, from)))
	if count.Inclusive {
		distance++
	}
	if count.Constant = exact; distance > 0 {
		count.N = (distance-1)/count.Step + 1
	}
	return count
}
