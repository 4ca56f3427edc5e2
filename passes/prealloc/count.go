package prealloc

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/typed"
)

// A count is a number of iterations or elements, as an expression of type int.
type count struct {
	terms    []string // to be added; each binds at least as tightly as a product
	constant int64
	guard    string     // if set, the count is zero unless this condition holds
	reads    []ast.Expr // of the program, that the terms evaluate
	builtins []string   // that the terms call
	wild     bool       // it is not the size of anything that exists
	hidden   bool       // it comes from a call, which a fix may not repeat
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

// plus and times are for counts without a guard, unless the other one is 0 or 1 respectively.
func (n count) plus(m count) count {
	return count{
		slices.Concat(n.terms, m.terms), n.constant + m.constant, cmp.Or(n.guard, m.guard),
		slices.Concat(n.reads, m.reads), slices.Concat(n.builtins, m.builtins), n.wild || m.wild, n.hidden || m.hidden,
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
		product.constant = n.constant * m.constant
	default:
		product.terms, product.constant = []string{n.factor() + "*" + m.factor()}, 0
	}
	return product
}

func (n count) factor() string {
	if len(n.terms) > 1 || len(n.terms) == 1 && (n.constant != 0 || strings.Contains(n.terms[0], "/")) {
		return "(" + n.String() + ")"
	}
	return n.String()
}

// positive reports whether n is sure to be above zero, given that its guard holds.
func (c *checker) positive(n count) bool {
	return n.constant > 0 || len(n.reads) > 0 && !slices.ContainsFunc(n.reads, func(e ast.Expr) bool {
		value, _ := typed.Integer(c.TypesInfo, e)
		return value <= 0
	})
}

func (c *checker) isZero(e ast.Expr) bool {
	n, ok := typed.Integer(c.TypesInfo, e)
	return ok && n == 0
}
