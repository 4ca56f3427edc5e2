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
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A fmtCall is a call of Sprint, Fprint or Append, in any of their forms.
type fmtCall struct {
	inspector.Cursor
	name   string
	target ast.Expr // the writer or the slice; nil for Sprint
	format ast.Expr // nil unless the name ends in f
	args   []ast.Expr
	pieces []piece // none if it is off the fast path
}

// maxPieces bounds the work of comparing operands pair by pair.
const maxPieces = 64

func (k *checker) fmtCall(c inspector.Cursor) (call fmtCall, ok bool) {
	syntax := c.Node().(*ast.CallExpr)
	call = fmtCall{Cursor: c, name: typed.CalleeIn(k.TypesInfo, syntax, "fmt"), args: syntax.Args}
	switch call.name {
	case "Sprint", "Sprintf", "Sprintln":
	case "Fprint", "Fprintf", "Fprintln", "Append", "Appendf", "Appendln":
		call.target, call.args = call.args[0], call.args[1:]
	default:
		return call, false
	}
	hasFormat := strings.HasSuffix(call.name, "f")
	if hasFormat && len(call.args) == 0 {
		return call, false
	}
	var steps []step
	if hasFormat {
		call.format, call.args = call.args[0], call.args[1:]
		format, _ := typed.String(k.TypesInfo, call.format)
		steps, _ = parse(format)
	} else {
		isString := make([]bool, len(call.args))
		for i, arg := range call.args {
			isString[i] = is.Basic(k.TypesInfo.TypeOf(arg), types.IsString)
		}
		steps = printSteps(isString, strings.HasSuffix(call.name, "ln"))
	}
	if pieces := k.bind(call, steps); len(pieces) <= maxPieces && !syntax.Ellipsis.IsValid() {
		call.pieces = pieces
	}
	return call, true
}

// bind gives each verb its operand. It returns nil unless they all fit.
func (k *checker) bind(call fmtCall, steps []step) (pieces []piece) {
	lit, _ := call.format.(*ast.BasicLit)
	args := call.args
	for _, s := range steps {
		if s.letter == 0 {
			pieces = appendPieces(pieces, piece{text: s.text, raw: lit != nil && lit.Value[0] == '`'})
			continue
		}
		if len(args) == 0 {
			return nil
		}
		more, ok := k.piecesFor(s.verb, args[0])
		if !ok {
			return nil
		}
		pieces, args = appendPieces(pieces, more...), args[1:]
	}
	if len(args) > 0 {
		return nil
	}
	return pieces
}

// checkCall chooses the rewrite by where the text goes.
func (k *checker) checkCall(call fmtCall) {
	switch {
	case call.target == nil:
		if goesNowhere := call.ParentEdgeKind() == edge.ExprStmt_X || is.Postponed(call.Cursor); !goesNowhere {
			k.checkSprint(call)
		}
	case call.pieces == nil:
	case strings.HasPrefix(call.name, "Fprint"):
		if w := k.writer(call.target); w.kind != otherWriter {
			k.writes(call.Cursor, w, call.pieces).recordCall(call)
		}
	case k.TypesInfo.Types[call.target].IsNil() || is.Bytes(k.TypesInfo.TypeOf(call.target)):
		k.appends(call.Cursor, call.target, call.pieces).recordCall(call)
	}
}

// checkSprint chooses among the rewrites of a call of Sprint. Of those that need no condition, it takes
// the first that reads best.
func (k *checker) checkSprint(call fmtCall) {
	var drafts []*draft
	if call.pieces != nil {
		drafts = append(drafts, k.intoDestination(call.Cursor, call.pieces), k.concatenates(call.Cursor, call.pieces))
	}
	copied := k.withoutCopy(call)
	drafts = slices.DeleteFunc(append(drafts, copied), func(d *draft) bool { return d == nil })
	if len(drafts) == 0 {
		return
	}
	rank := func(d *draft) int {
		switch {
		case d.fix.Refused():
			return 3
		case d.clarity == finding.Obscure:
			return 2
		case d.sprawling:
			return 1
		}
		return 0
	}
	if best := slices.MinFunc(drafts, func(a, b *draft) int { return rank(a) - rank(b) }); best != copied {
		best.recordCall(call)
	} else {
		best.record(check.Cost{Node: call.Node(), What: "fmt." + call.name + " builds a string only to be copied", Price: finding.Price{Nanos: 25, Allocs: 1}})
	}
}

// intoDestination drafts putting pieces straight into the writer or slice that the string at c is
// copied to. It returns nil if there is none, or if that would need a condition.
func (k *checker) intoDestination(c inspector.Cursor, pieces []piece) (d *draft) {
	if outer, w, ok := k.writtenTo(c); ok && w.kind != otherWriter {
		d = k.writes(outer, w, pieces)
	} else if dst, ok := k.appendedTo(c); ok && !idiom.MayStartOnStack(k.Pass, dst) {
		d = k.appends(c.Parent(), dst, pieces)
	}
	if d == nil || d.fix.Refused() {
		return nil
	}
	return d
}

// recordCall records what fmt does in call, with the draft as the remedy.
func (d *draft) recordCall(call fmtCall) {
	if call.format != nil {
		d.inlineFormat(call.format)
	}
	boxed := 0
	for _, arg := range call.args {
		if d.allocatesInBox(arg) {
			boxed++
		}
	}
	d.record(check.Cost{
		Node: call.Node(), What: "fmt." + call.name + " " + work(call.format != nil, boxed),
		Price: finding.Price{Nanos: 25 + 20*float64(boxed), Allocs: boxed},
	})
}

// inlineFormat weighs the named constants in format, whose text takes the place of their names.
func (d *draft) inlineFormat(format ast.Expr) {
	for n := range ast.Preorder(format) {
		id, _ := n.(*ast.Ident)
		if name, ok := d.TypesInfo.Uses[id].(*types.Const); ok {
			d.reads(finding.Longer)
			if name.Exported() || d.Fset.File(name.Pos()) != d.Fset.File(id.Pos()) {
				d.unless("the text must stay in step with %s", name.Name())
			}
		}
	}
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
func (k *checker) allocatesInBox(operand ast.Expr) bool {
	size, _ := k.Model.Sizeof(types.Default(k.TypesInfo.TypeOf(operand)))
	return !k.isConstant(operand) && size > 1
}
