package prealloc

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// turns returns how often a loop runs if nothing ends it early.
func (c *checker) turns(loop inspector.Cursor) (count, bool) {
	if stmt, ok := loop.Node().(*ast.ForStmt); ok {
		return c.steps(stmt)
	}
	operand := loop.Node().(*ast.RangeStmt).X
	if basic, ok := c.Effects.Core(operand).(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
		return c.distance(nil, operand, false)
	}
	return c.length(operand)
}

// length returns the number of elements of e. The bytes of a string stand for its runes.
func (c *checker) length(e ast.Expr) (count, bool) {
	if call, ok := e.(*ast.CallExpr); ok && c.TypesInfo.Types[call.Fun].IsType() && c.Effects.Pure(e) && !c.TypesInfo.Types[call.Args[0]].IsNil() {
		return c.length(call.Args[0]) // a conversion keeps the length, or turns bytes into fewer runes
	}
	n := count{terms: []string{"len(" + c.src.Text(e) + ")"}, reads: []ast.Expr{e}, builtins: []string{"len"}}
	t := c.Effects.Core(e)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	switch t := t.(type) {
	case *types.Array:
		if t.Len() <= few || !c.Effects.Inert(e) || is.A[*ast.CompositeLit](e) {
			return count{constant: t.Len()}, true
		}
	case *types.Slice:
		if literal, ok := e.(*ast.CompositeLit); ok {
			return count{constant: int64(len(literal.Elts))}, true
		}
		size, known := c.Model.Sizeof(t.Elem())
		n.wild = known && size == 0
	case *types.Basic:
		if text := c.TypesInfo.Types[e].Value; text != nil {
			return count{constant: int64(len(constant.StringVal(text)))}, true
		}
	case *types.Map:
	default:
		return n, false
	}
	n.hidden = !c.cheap(e)
	return n, true
}

// cheap reports whether evaluating e once more changes nothing and costs next to nothing.
func (c *checker) cheap(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !is.A[*types.Basic](c.Effects.Core(call.Fun)) && c.TypesInfo.Types[call.Fun].IsType() ||
			ok && c.Effects.Builtin(call) == "make" || is.A[*ast.CompositeLit](n) || is.A[*ast.TypeAssertExpr](n) {
			return false
		}
	}
	return c.Effects.Pure(e)
}

// steps counts the turns of for i := from; i < to; i++ and its relatives.
func (c *checker) steps(loop *ast.ForStmt) (count, bool) {
	init, _ := loop.Init.(*ast.AssignStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	if init == nil || test == nil || len(init.Lhs) != len(init.Rhs) || len(init.Lhs) > 2 || init.Tok != token.DEFINE && init.Tok != token.ASSIGN {
		return count{}, false
	}
	index := c.Effects.Var(init.Lhs[0])
	if index == nil || c.Effects.Var(test.X) != index || !c.Effects.Private(index) || !is.Basic(index.Type(), types.IsInteger) ||
		c.Effects.AccessIn(index, loop.Body).Has(effects.Written) || len(c.Effects.UsesIn(index, test.Y)) > 0 {
		return count{}, false
	}
	from, to, step := init.Rhs[0], test.Y, c.step(loop.Post, index)
	if len(init.Lhs) == 2 { // for i, n := 0, len(xs); i < n; i++
		bound := c.Effects.Var(init.Lhs[1])
		if bound == nil || bound != c.Effects.Var(to) || !c.Effects.Fixed(bound) {
			return count{}, false
		}
		to = init.Rhs[1]
	}
	if test.Op == token.GTR || test.Op == token.GEQ {
		from, to, step = to, from, -step
	} else if test.Op != token.LSS && test.Op != token.LEQ {
		return count{}, false
	}
	n, ok := c.distance(from, to, test.Op == token.LEQ || test.Op == token.GEQ)
	for _, w := range c.Effects.Writers(loop.Body, c.Effects.Reads(test.Y)) {
		ok = ok && w.Risk < effects.Seen && (!n.wild || n.hidden)
	}
	switch {
	case step > 1 && n.isConstant():
		n.constant = (n.constant + step - 1) / step
	case step > 1 && !n.wild:
		n.constant += step - 1
		n.terms, n.constant = []string{fmt.Sprintf("(%s)/%d", n, step)}, 0
	case step != 1:
		ok = false
	}
	return n, ok
}

// step returns the constant that post adds to index, or 0.
func (c *checker) step(post ast.Stmt, index *types.Var) int64 {
	signs := map[token.Token]int64{token.INC: 1, token.ADD_ASSIGN: 1, token.DEC: -1, token.SUB_ASSIGN: -1}
	switch post := post.(type) {
	case *ast.IncDecStmt:
		if c.Effects.Var(post.X) == index {
			return signs[post.Tok]
		}
	case *ast.AssignStmt:
		if by, ok := typed.Integer(c.TypesInfo, post.Rhs[0]); ok && c.Effects.Var(post.Lhs[0]) == index {
			return signs[post.Tok] * by
		}
	}
	return 0
}

const (
	maxConstant = 1 << 20 // the largest constant taken for a real count
	few         = 64      // above this, a constant keeps its name: the result is never small
)

// distance counts the integers from from, which may be nil for 0, up to to.
func (c *checker) distance(from, to ast.Expr, inclusive bool) (count, bool) {
	n := count{reads: []ast.Expr{to}, hidden: !c.Effects.Pure(to)}
	if n.hidden && !asksForSize(to) || from != nil && !c.Effects.Pure(from) {
		return n, false
	}
	comparison := " > "
	if inclusive {
		n.constant, comparison = 1, " >= "
	}
	low, lowIsConstant := int64(0), true
	if from != nil {
		low, lowIsConstant = typed.Integer(c.TypesInfo, from)
	}
	if high, ok := typed.Integer(c.TypesInfo, to); ok && lowIsConstant {
		n.constant += high - low
		if n.constant == high && high > few && is.A[*ast.Ident](to) {
			n.terms, n.constant = []string{c.asInt(&n, to)}, 0
			return n, high <= maxConstant
		}
		return count{constant: n.constant}, low >= -maxConstant && high <= maxConstant && n.constant > 0
	}
	if !lowIsConstant {
		// The guard keeps the difference from wrapping around.
		n.reads, n.wild = append(n.reads, from), true
		n.terms = []string{c.asInt(&n, to) + "-" + c.asInt(&n, from)}
		n.guard = c.src.Text(to) + comparison + c.src.Text(from)
		return n, true
	}
	return c.distanceFrom(low, to, n, comparison)
}

// distanceFrom completes n, which so far counts only an inclusive end, for a constant start.
func (c *checker) distanceFrom(low int64, to ast.Expr, n count, comparison string) (count, bool) {
	size, offset := c.splitSize(to)
	if n.wild = size == nil; n.wild {
		size = to
		if difference, ok := to.(*ast.BinaryExpr); ok && difference.Op == token.SUB {
			if by, ok := typed.Integer(c.TypesInfo, difference.Y); ok && by == n.constant-low {
				size, offset = difference.X, -by // from n-1 down to 0
			}
		}
	}
	n.constant += offset - low
	n.terms = []string{c.asInt(&n, size)}
	basic, _ := c.Effects.Core(to).(*types.Basic)
	if basic == nil || max(low, -low) > maxConstant {
		return n, false
	}
	if signed := n.wild && basic.Info()&types.IsUnsigned == 0; n.hidden || !signed && n.constant >= 0 {
		return n, true
	}
	if (!n.wild || n.constant == 0) && c.hasMax(to.Pos()) {
		n.builtins = append(n.builtins, "max")
		switch {
		case !n.wild:
			n.terms, n.constant = []string{"max(" + n.String() + ", 0)"}, 0
		case types.Identical(c.TypesInfo.TypeOf(size), types.Typ[types.Int]):
			n.terms = []string{"max(" + c.src.Text(size) + ", 0)"}
		default:
			n.terms = []string{"int(max(" + c.src.Text(size) + ", 0))"}
		}
		return n, true
	}
	n.guard = c.src.Text(to) + comparison + strconv.FormatInt(low, 10)
	return n, true
}

func (c *checker) hasMax(pos token.Pos) bool {
	_, obj := c.Pkg.Scope().Innermost(pos).LookupParent("max", pos)
	return is.A[*types.Builtin](obj) && c.src.Allows(pos, "go1.21")
}

// asInt spells e as a term of n.
func (c *checker) asInt(n *count, e ast.Expr) string {
	t := c.TypesInfo.TypeOf(e)
	if id, ok := e.(*ast.Ident); ok {
		t = types.Default(c.TypesInfo.ObjectOf(id).Type())
	}
	if types.Identical(t, types.Typ[types.Int]) {
		return c.src.Operand(e, token.MUL.Precedence()+1)
	}
	n.builtins = append(n.builtins, "int")
	return "int(" + c.src.Text(e) + ")"
}
