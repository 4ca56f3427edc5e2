// Package inline estimates the cost that the compiler gives a function when it decides on inlining.
//
// That cost is roughly the number of nodes in the compiler's own syntax tree, in which implicit
// conversions, dereferences and declarations are spelled out, plus a surcharge for each call.
package inline

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/perflint/perflint/internal/code/model/target"
)

// Costs up to which a call is inlined.
const (
	Budget          = 80
	BigCallerBudget = 20
	soleCallBudget  = 800 // for a literal that is called in one place

	// SummaryLimit is the highest cost that a summary states. Counting on takes time, and would let
	// every edit of a large function change what its callers know.
	SummaryLimit = 2 * Budget

	// CallCost is the surcharge for a call that is not inlined.
	CallCost = callCost

	// Never is the cost of a function that is not inlined anywhere.
	Never = 10_000
)

// LiteralBudget returns the budget for a func literal where that for a function is budget.
func LiteralBudget(budget int, calledOnce bool) int {
	if calledOnce {
		return soleCallBudget
	}
	return 2 * budget
}

const (
	bigNodes          = 5000
	callCost          = 57
	parameterCallCost = 17 // inlining may reveal the callee
	literalCost       = 16
	temporaryCost     = 5 // to declare, assign and read one
	declarationCost   = 2
)

// An Estimator prices the functions of one package.
type Estimator struct {
	Info   *types.Info
	Layout *target.Layout
	CostOf func(*types.Func) int
}

// An Obstacle forbids inlining a function, whatever its size.
type Obstacle uint8

const (
	Unobstructed Obstacle = iota
	NoBody
	Pragma
	Defers
	Starts
	Recovers
	ReadsFrame
)

func (o Obstacle) String() string {
	return [...]string{
		"", "it has no Go body", "a //go: directive forbids it", "it has a defer statement", "it has a go statement",
		"it calls recover", "it reads its caller's frame",
	}[o]
}

// Func returns the cost of a declared function, which is Never if it is over limit or there is an obstacle.
func (e *Estimator) Func(decl *ast.FuncDecl, limit int) (int, Obstacle) {
	switch {
	case decl.Body == nil:
		return Never, NoBody
	case HasPragma(decl, "noinline", "cgo_unsafe_args", "uintptrkeepalive", "uintptrescapes", "yeswritebarrierrec"):
		return Never, Pragma
	}
	c := counter{Estimator: e, function: decl, sig: e.Info.Defs[decl.Name].(*types.Func).Signature(), limit: limit}
	return c.sum(decl.Body), c.obstacle
}

// Literal returns the cost of a func literal.
func (e *Estimator) Literal(lit *ast.FuncLit) int {
	return e.count(lit, lit.Body, e.Info.TypeOf(lit).(*types.Signature), soleCallBudget)
}

// RangeBody returns the cost of the literal that the body of a range-over-func loop becomes.
func (e *Estimator) RangeBody(loop *ast.RangeStmt, enclosing *types.Signature) int {
	const stateChecks = 18
	return stateChecks + e.count(loop, loop.Body, enclosing, soleCallBudget)
}

// Big reports whether body has so many nodes that the compiler restrains inlining into it.
func (e *Estimator) Big(body *ast.BlockStmt, sig *types.Signature) bool {
	return body.End()-body.Pos() >= bigNodes && e.UntilBig(body, sig) <= 0
}

// UntilBig returns how many more nodes would make body big.
func (e *Estimator) UntilBig(body *ast.BlockStmt, sig *types.Signature) int {
	c := counter{Estimator: e, function: body, sig: sig, limit: bigNodes, nodesOnly: true}
	c.block(body.List)
	return bigNodes - c.total
}

func (e *Estimator) count(function ast.Node, body *ast.BlockStmt, sig *types.Signature, limit int) int {
	c := counter{Estimator: e, function: function, sig: sig, limit: limit}
	return c.sum(body)
}

func (c *counter) sum(body *ast.BlockStmt) int {
	if c.block(body.List); c.total > c.limit {
		return Never
	}
	return c.total
}

// HasPragma reports whether a //go: directive with one of the names precedes decl.
func HasPragma(decl *ast.FuncDecl, names ...string) bool {
	if decl.Doc == nil {
		return false
	}
	for _, comment := range decl.Doc.List {
		if text, ok := strings.CutPrefix(comment.Text, "//go:"); ok {
			for _, name := range names {
				if strings.TrimSpace(text) == name {
					return true
				}
			}
		}
	}
	return false
}

// A counter adds up one function. It stops at a statement once the total is past its limit.
type counter struct {
	*Estimator
	function  ast.Node
	sig       *types.Signature
	limit     int
	nodesOnly bool // no surcharges and no discounts
	total     int
	obstacle  Obstacle
	literals  map[types.Object]*ast.FuncLit // by the variable that they initialise
}

// charge adds a cost that is not a node.
func (c *counter) charge(cost int) {
	if !c.nodesOnly {
		c.total += cost
	}
}

func (c *counter) forbid(o Obstacle) {
	c.obstacle = cmp.Or(c.obstacle, o)
	c.charge(Never)
}

func (c *counter) declaredHere(pos token.Pos) bool {
	return c.function.Pos() <= pos && pos < c.function.End()
}
