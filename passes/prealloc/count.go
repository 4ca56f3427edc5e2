package prealloc

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/typed"
)

// A count is a number of iterations or elements, as an expression of type int.
type count struct {
	terms    []string // to be added; each binds at least as tightly as a product
	constant int64
	guard    string     // if set, the count is zero unless this condition holds
	reads    []ast.Expr // of the program, that the terms evaluate
	builtins []string   // that the terms call
	backing  float64    // the bytes of input that exist for each of them, at least
	claimed  bool       // it is a plain number, and not the size of anything that exists
	mayWrap  bool       // its arithmetic can overflow
}

func (n count) String() string {
	text := strings.Join(n.terms, "+")
	switch {
	case text == "":
		return strconv.FormatInt(n.constant, 10)
	case n.constant != 0:
		return fmt.Sprintf("%s%+d", text, n.constant)
	}
	return text
}

func (n count) isConstant() bool { return len(n.terms) == 0 }

func (n count) isPositive() bool { return n.guard == "" && n.constant > 0 }

// isSize reports whether n needs no guard and is bounded by memory that exists.
func (n count) isSize() bool { return n.guard == "" && !n.claimed }

// maxExpansion is how many times larger than its input a reservation may be that a panic could leave unused.
const maxExpansion = 4

// dwarfsInput reports whether n elements of a size may take far more memory than is in use already.
func (n count) dwarfsInput(size int64) bool {
	isSmall := n.isConstant() && n.constant*size <= maxUnused
	return !isSmall && float64(size) > maxExpansion*n.backing
}

// plus and times are for counts without a guard, unless the other one is 0 or a constant respectively.
func (n count) plus(m count) count {
	backing := min(n.backing, m.backing)
	if n.isConstant() != m.isConstant() {
		backing = max(n.backing, m.backing)
	}
	return count{
		terms: slices.Concat(n.terms, m.terms), constant: n.constant + m.constant, guard: cmp.Or(n.guard, m.guard),
		reads: slices.Concat(n.reads, m.reads), builtins: slices.Concat(n.builtins, m.builtins),
		backing: backing, claimed: n.claimed || m.claimed, mayWrap: n.mayWrap || m.mayWrap,
	}
}

func (n count) times(m count) count {
	if m.isConstant() {
		n, m = m, n
	}
	product := n.plus(m)
	switch {
	case n.isConstant() && n.constant == 1:
		return m
	case m.isConstant():
		product.constant, product.backing = n.constant*m.constant, 0
	default:
		product.terms, product.constant = []string{n.factor() + "*" + m.factor()}, 0
		product.mayWrap, product.backing = product.claimed, 0
		if n.isConstant() && n.constant > 0 {
			product.backing = m.backing / float64(n.constant)
		}
	}
	return product
}

func (n count) factor() string {
	text := n.String()
	if isSum := len(n.terms) > 1 || !n.isConstant() && n.constant != 0; isSum || strings.Contains(text, "/") {
		return "(" + text + ")"
	}
	return text
}

// maxConstant is the largest constant taken for a real count.
const maxConstant = 1 << 20

// spell writes a count of the control-flow analysis as code.
func (c *checker) spell(of paths.Count) (count, bool) {
	switch {
	case of.Constant:
		return count{constant: of.N}, 0 < of.N && of.N <= maxConstant
	case of.Over != nil:
		return c.lengthOf(of.Over), true
	}
	n := c.distance(of)
	if of.Step > 1 {
		n.constant += of.Step - 1
		n.terms, n.constant, n.mayWrap = []string{fmt.Sprintf("(%s)/%d", n, of.Step)}, 0, n.claimed
	}
	return n, max(n.constant, -n.constant) <= maxConstant
}

// lengthOf counts the elements of e.
func (c *checker) lengthOf(e ast.Expr) count {
	if from, ok := typed.Converted(c.TypesInfo, e); ok && c.holdsBytes(e) && c.holdsBytes(from) {
		e = from // the conversion would copy
	}
	return count{terms: []string{"len(" + c.src.Text(e) + ")"}, reads: []ast.Expr{e}, builtins: []string{"len"}, backing: float64(c.entrySize(e))}
}

func (c *checker) holdsBytes(e ast.Expr) bool {
	t := typed.Core(c.TypesInfo.TypeOf(e))
	return is.Bytes(t) || is.Basic(t, types.IsString)
}

// distance counts the integers between two bounds, in steps of one.
func (c *checker) distance(of paths.Count) count {
	n, comparison := count{reads: []ast.Expr{of.To}}, " > "
	if of.Inclusive {
		n.constant, comparison = 1, " >= "
	}
	low, isFixed := int64(0), true
	if of.From != nil {
		low, isFixed = typed.Integer(c.TypesInfo, of.From)
	}
	if !isFixed {
		n.reads, n.claimed, n.mayWrap = append(n.reads, of.From), true, true
		n.terms = []string{c.asInt(&n, of.To) + "-" + c.asInt(&n, of.From)}
		n.guard = c.src.Text(of.To) + comparison + c.src.Text(of.From)
		return n
	}
	base, offset := c.splitOffset(of.To)
	n.constant += offset - low
	n.terms, n.claimed = []string{c.asInt(&n, base)}, !c.isSize(base)
	n.mayWrap = n.claimed && (n.mayWrap || n.constant != 0)
	if !n.claimed {
		n.backing = float64(c.measuredSize(base))
	}
	switch {
	case n.claimed && n.constant == 0:
		n.guard = c.src.Text(base) + " > 0"
	case n.claimed || n.constant < 0:
		n.guard = c.src.Text(of.To) + comparison + strconv.FormatInt(low, 10)
	}
	return n
}

// measuredSize returns the size of an element of x, if e holds len(x), and else 1.
func (c *checker) measuredSize(e ast.Expr) int64 {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && c.Effects.Builtin(call) == "len" {
			return c.entrySize(call.Args[0])
		}
	}
	return 1
}

// splitOffset takes base+offset apart, where the offset is a literal.
func (c *checker) splitOffset(e ast.Expr) (base ast.Expr, offset int64) {
	if sum, ok := e.(*ast.BinaryExpr); ok && is.A[*ast.BasicLit](sum.Y) {
		switch by, _ := typed.Integer(c.TypesInfo, sum.Y); sum.Op {
		case token.ADD:
			return sum.X, by
		case token.SUB:
			return sum.X, -by
		}
	}
	return e, 0
}

// isSize reports whether e is a small constant, or lies between zero and the length of something.
func (c *checker) isSize(e ast.Expr) bool {
	if n, ok := typed.Integer(c.TypesInfo, e); ok {
		return 0 < n && n <= maxConstant
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := c.Effects.Var(e); v != nil && !is.Global(v) && c.Effects.Fixed(v) {
			value, _ := c.Effects.Initializer(v)
			return value != nil && !is.A[*ast.Ident](value) && c.isSize(value)
		}
	case *ast.BinaryExpr:
		return (e.Op == token.QUO || e.Op == token.ADD) && c.isSize(e.X) && c.isSize(e.Y)
	case *ast.CallExpr:
		return c.Effects.Builtin(e) == "len"
	}
	return false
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
	n.builtins, n.mayWrap = append(n.builtins, "int"), true
	return "int(" + c.src.Text(e) + ")"
}

func (c *checker) isZero(e ast.Expr) bool {
	n, ok := typed.Integer(c.TypesInfo, e)
	return ok && n == 0
}
