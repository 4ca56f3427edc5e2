package format

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A fmtCall is a call of Sprint, Fprint or Append, in any of their forms, that is on the fast path.
type fmtCall struct {
	inspector.Cursor
	name   string
	target ast.Expr // the writer or the slice; nil for Sprint
	format ast.Expr // nil unless the name ends in f
	pieces []piece
	boxed  int // operands whose conversion to an interface can allocate
}

func (k *checker) fmtCall(c inspector.Cursor) (call fmtCall, ok bool) {
	syntax := c.Node().(*ast.CallExpr)
	call = fmtCall{Cursor: c, name: typed.CalleeIn(k.TypesInfo, syntax, "fmt")}
	args := syntax.Args
	switch call.name {
	case "Sprint", "Sprintf", "Sprintln":
	case "Fprint", "Fprintf", "Fprintln", "Append", "Appendf", "Appendln":
		call.target, args = args[0], args[1:]
	default:
		return call, false
	}
	var steps []step
	if strings.HasSuffix(call.name, "f") {
		if len(args) == 0 {
			return call, false
		}
		call.format, args = args[0], args[1:]
		format, _ := typed.String(k.TypesInfo, call.format)
		steps, _ = parse(format)
	} else {
		isString := make([]bool, len(args))
		for i, arg := range args {
			isString[i] = is.Basic(k.TypesInfo.TypeOf(arg), types.IsString)
		}
		steps = printSteps(isString, strings.HasSuffix(call.name, "ln"))
	}
	for _, arg := range args {
		if allocatesInBox(k.TypesInfo.Types[arg]) {
			call.boxed++
		}
	}
	lit, _ := call.format.(*ast.BasicLit)
	call.pieces = k.bind(steps, args, lit != nil && lit.Value[0] == '`')
	return call, len(call.pieces) > 0 && !syntax.Ellipsis.IsValid()
}

// bind gives each verb its operand. It returns nil unless they all fit.
func (k *checker) bind(steps []step, args []ast.Expr, raw bool) (pieces []piece) {
	for _, s := range steps {
		if s.verb == 0 {
			pieces = appendPiece(pieces, piece{text: s.text, raw: raw})
			continue
		}
		if len(args) == 0 {
			return nil
		}
		conv := conversionFor(s.verb, k.TypesInfo.Types[args[0]])
		if conv == nil {
			return nil
		}
		terms := args[:1]
		if conv == verbatim && is.String(k.TypesInfo.TypeOf(args[0])) {
			terms = k.terms(args[0])
		}
		for _, term := range terms {
			pieces = appendPiece(pieces, k.operandPiece(term, conv))
		}
		args = args[1:]
	}
	if len(args) > 0 {
		return nil
	}
	return pieces
}

// checkCall chooses the synthesis by where the text goes.
func (k *checker) checkCall(call fmtCall) {
	switch {
	case strings.HasPrefix(call.name, "Fprint"):
		if w, ok := k.writer(call.target); ok {
			k.checkWrite(call, call.Cursor, w)
		}
	case call.ParentEdgeKind() == edge.ExprStmt_X || is.Postponed(call.Cursor):
	case call.target != nil:
		if t := k.TypesInfo.Types[call.target]; t.IsNil() || is.Bytes(t.Type) {
			k.checkAppend(call, call.Cursor, call.target)
		}
	default:
		if outer, w, ok := k.writtenTo(call.Cursor); ok && w.exact() && !is.Postponed(outer) {
			k.checkWrite(call, outer, w)
		} else if outer, dst, ok := k.appendedTo(call.Cursor); ok {
			k.checkAppend(call, outer, dst)
		} else {
			k.checkSprint(call)
		}
	}
}

func (k *checker) checkSprint(call fmtCall) {
	fix := k.src.Fix(call.Cursor, "Build the string without fmt")
	code := k.concatenation(fix, call.pieces)
	fix.ReplaceExpr(call.Cursor, code)
	constant := true
	for _, p := range call.pieces {
		bare := p.conversion == verbatim || p.conversion == verbatimBytes || p.conversion == character
		if bare && k.Effects.DisturbedAfter(call.Cursor, p.operand) {
			fix.Refuse()
		}
		constant = constant && (p.operand == nil || bare && k.TypesInfo.Types[p.operand].Value != nil)
	}
	if constant && !k.takesConstant(call.Cursor) || k.mayClone(call) {
		fix.Refuse()
	}
	k.record(call, check.Cost{Rule: sprintfRule, Remedy: finding.Proven(rewrite.Advice(code, "concatenation and strconv"), clarity(readsAsWell(call.pieces)))}, fix)
}

// mayClone reports whether the call may be there to copy a string whose bytes can change, as those
// of a string made by package unsafe can.
func (k *checker) mayClone(call fmtCall) bool {
	return len(call.pieces) == 1 && call.pieces[0].conversion == verbatim && slices.Contains(k.Pkg.Imports(), types.Unsafe)
}

// takesConstant reports whether the expression at c may become a constant. Elsewhere the compiler
// could then find a duplicate key or case, or an index out of range.
func (k *checker) takesConstant(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return k.takesConstant(c.Parent())
	case edge.CallExpr_Args:
		outer := c.Parent().Node().(*ast.CallExpr)
		if builtin := k.Effects.Builtin(outer); builtin != "" {
			return builtin == "append" || builtin == "panic"
		}
		if _, converts := typed.Converted(k.TypesInfo, outer); converts {
			return k.takesConstant(c.Parent())
		}
		// An untyped constant could change the type argument that is inferred from it.
		fn := typed.Callee(k.TypesInfo, outer)
		return fn == nil || fn.Signature().TypeParams().Len() == 0
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.ReturnStmt_Results, edge.SendStmt_Value, edge.IfStmt_Cond,
		edge.KeyValueExpr_Value, edge.CompositeLit_Elts, edge.IndexExpr_Index:
		return true
	}
	return false
}

// record completes the cost of a call with what fmt does there.
func (k *checker) record(call fmtCall, cost check.Cost, fix *rewrite.Fix) {
	file := k.Fset.File(call.Node().Pos())
	if slices.ContainsFunc(k.constantsIn(call.format), func(obj types.Object) bool { return obj.Exported() || k.Fset.File(obj.Pos()) != file }) {
		fix.Refuse() // others rely on the constant, or another build may give it another value
	}
	cost.Node, cost.Fix = call.Node(), fix.Build()
	if cost.Fix == nil {
		cost.Remedy = finding.Remedy{}
	}
	cost.What = "fmt." + call.name + " " + work(call.format != nil, call.boxed)
	cost.Price = finding.Price{Nanos: 25 + 20*float64(call.boxed), Allocs: call.boxed}
	k.Record(cost)
}

func clarity(asClear bool) finding.Clarity {
	if asClear {
		return finding.AsClear
	}
	return finding.Longer
}

func work(parses bool, boxed int) string {
	boxes := fmt.Sprintf("boxes %d values", boxed)
	if boxed == 1 {
		boxes = "boxes 1 value"
	}
	switch {
	case parses && boxed > 0:
		return "parses its format and " + boxes
	case parses:
		return "parses its format"
	case boxed > 0:
		return boxes + " and inspects types"
	}
	return "copies its text through a buffer"
}

// allocatesInBox reports whether passing an operand to fmt can allocate.
func allocatesInBox(operand types.TypeAndValue) bool {
	basic, ok := operand.Type.Underlying().(*types.Basic)
	oneByte := ok && (basic.Info()&types.IsBoolean != 0 || basic.Kind() == types.Int8 || basic.Kind() == types.Uint8)
	return operand.Value == nil && !oneByte
}

// constantsIn returns the named constants that make up a format.
func (k *checker) constantsIn(format ast.Expr) (names []types.Object) {
	if format == nil {
		return nil
	}
	for n := range ast.Preorder(format) {
		if id, ok := n.(*ast.Ident); ok {
			if obj, ok := k.TypesInfo.Uses[id].(*types.Const); ok {
				names = append(names, obj)
			}
		}
	}
	return names
}
