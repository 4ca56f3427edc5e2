package eager

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// length reports a call of len, if it is the first use of a string that is built for nothing else.
func (c *checker) length(at inspector.Cursor, call *ast.CallExpr) {
	if c.Effects.Builtin(call) != "len" || c.TypesInfo.Types[call].Value != nil || !is.Basic(c.TypesInfo.TypeOf(call.Args[0]), types.IsString) {
		return
	}
	built, ok := c.builtFor(at)
	if !ok {
		return
	}
	e := built.Node().(ast.Expr)
	garbage := c.GarbageOf(e)
	if _, pure := c.Values.Inputs(e); !pure || garbage.Objects == 0 {
		return
	}
	cost := check.Cost{Rule: ruleLength, Node: e, Price: garbage.Price(), What: model.Text(e) + " is built", Why: "its length is taken, and nothing else"}
	fix := c.src.Fix(built, "Compute the length without the string")
	code, clarity := c.lengthOf(fix, e)
	switch {
	case code == "":
		cost.Remedy = finding.Conditional("if the length follows from the operands, compute it from them")
	case built.Parent() == at:
		fix.ReplaceExpr(at, code)
		cost.Remedy, cost.Fix = fix.Offer(rewrite.Advice(code, "the lengths of its parts"), clarity)
	default:
		cost.Remedy, _ = fix.Offer("keep only the length, for which "+rewrite.Advice(code, "the lengths of its parts"), clarity)
	}
	c.Record(cost)
}

// builtFor returns the call or concatenation whose result only the call of len at, and others like it, use.
func (c *checker) builtFor(at inspector.Cursor) (inspector.Cursor, bool) {
	operand := at.ChildAt(edge.CallExpr_Args, 0)
	v := c.Effects.Var(operand.Node().(ast.Expr))
	if v == nil {
		return operand, c.builds(operand.Node())
	}
	if is.Global(v) || c.Effects.Uses(v)[0].Ident != operand {
		return operand, false
	}
	value, _ := c.Effects.Initializer(v)
	if !c.builds(value) || c.GarbageOf(value).Objects == 0 {
		return operand, false
	}
	def, _ := c.Effects.Def(v)
	built, _ := def.Parent().FindNode(value)
	_, measured := c.Values.OnlyMeasured(built)
	return built, measured
}

// builds leaves out conversions, whose length the compiler takes without a copy.
func (c *checker) builds(n ast.Node) bool {
	return is.A[*ast.BinaryExpr](n) || typed.Callee(c.TypesInfo, n) != nil
}

// lengthOf returns code for the length of the string e that does not build it, or "".
func (c *checker) lengthOf(fix *rewrite.Fix, e ast.Expr) (string, finding.Clarity) {
	length := func(operand ast.Expr) string {
		if literal, ok := operand.(*ast.BasicLit); ok && len(literal.Value) == len(`"x"`) {
			return "1"
		}
		return fix.Builtin("len") + "(" + c.src.Text(operand) + ")"
	}
	if is.A[*ast.BinaryExpr](e) {
		var terms []string
		panics := 0
		for _, operand := range operands(e) {
			terms = append(terms, length(operand))
			if c.Values.CanPanic(operand) {
				panics++
			}
		}
		if panics > 1 {
			return "", finding.Longer // under len, another of them may panic first
		}
		return strings.Join(terms, " + "), finding.AsClear
	}
	call := e.(*ast.CallExpr)
	fn := typed.Callee(c.TypesInfo, call)
	switch receiver, _ := typed.Method(call); fn.FullName() {
	case "encoding/hex.EncodeToString":
		if is.Bytes(c.TypesInfo.TypeOf(call.Args[0])) {
			return fix.Qualified("encoding/hex", "EncodedLen") + "(" + length(call.Args[0]) + ")", finding.AsClear
		}
	case "(*encoding/base64.Encoding).EncodeToString":
		if len(call.Args) == 1 && is.Bytes(c.TypesInfo.TypeOf(call.Args[0])) {
			return c.src.Text(receiver) + ".EncodedLen(" + length(call.Args[0]) + ")", finding.AsClear
		}
	case "strconv.Itoa":
		number := c.src.Text(call.Args[0])
		if strings.Contains(number, "<<") || strings.Contains(number, ">>") {
			number = fix.Builtin("int") + "(" + number + ")" // a shifted constant takes its type from its context
		}
		return c.digits(fix, "AppendInt", fix.Builtin("int64")+"("+number+")"), finding.Obscure
	case "strconv.FormatInt", "strconv.FormatUint":
		if base, _ := typed.Integer(c.TypesInfo, call.Args[len(call.Args)-1]); base == 10 {
			return c.digits(fix, strings.Replace(fn.Name(), "Format", "Append", 1), c.src.Text(call.Args[0])), finding.Obscure
		}
	}
	return "", finding.Longer
}

// digits returns code that counts the decimal digits of a number on the stack.
func (c *checker) digits(fix *rewrite.Fix, appendFunc, number string) string {
	fix.Unless("the number is usually below 100, whose text costs nothing")
	const widest = len("-9223372036854775808")
	scratch := fix.Builtin("make") + "([]" + fix.Builtin("byte") + ", 0, " + strconv.Itoa(widest) + ")"
	return fix.Builtin("len") + "(" + fix.Qualified("strconv", appendFunc) + "(" + scratch + ", " + number + ", 10))"
}

// operands takes a concatenation apart.
func operands(e ast.Expr) []ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return append(operands(sum.X), operands(sum.Y)...)
	}
	return []ast.Expr{ast.Unparen(e)}
}
