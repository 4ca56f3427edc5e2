package format

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A writer is an expression to which many small writes cost no more than one.
type writer struct {
	ast.Expr // without &
	kind     writerKind
}

type writerKind uint8

const (
	builder      writerKind = iota // strings.Builder
	buffer                         // bytes.Buffer
	bufferedFile                   // bufio.Writer
)

// exact reports whether nothing can tell how the text was split into writes.
// The writer under a bufio.Writer can.
func (w writer) exact() bool { return w.kind != bufferedFile }

func (k *checker) writer(e ast.Expr) (writer, bool) {
	t := k.TypesInfo.TypeOf(e)
	e = idiom.Receiver(k.TypesInfo, e)
	switch {
	case is.Named(t, "strings", "Builder"):
		return writer{e, builder}, true
	case is.Named(t, "bytes", "Buffer"):
		return writer{e, buffer}, true
	}
	return writer{e, bufferedFile}, is.Named(t, "bufio", "Writer")
}

// writtenTo matches w.WriteString(c), w.Write([]byte(c)) and io.WriteString(w, c).
func (k *checker) writtenTo(c inspector.Cursor) (outer inspector.Cursor, w writer, ok bool) {
	outer, method := c.Parent(), "WriteString"
	if _, converts := typed.Converted(k.TypesInfo, outer.Node()); converts && is.Bytes(k.TypesInfo.TypeOf(outer.Node().(ast.Expr))) {
		outer, method = outer.Parent(), "Write"
	}
	receiver, name := typed.Method(outer.Node())
	if name != method {
		return outer, w, false
	}
	if args := outer.Node().(*ast.CallExpr).Args; typed.CalleeIn(k.TypesInfo, outer.Node(), "io") != "" {
		receiver = args[0]
	} else if len(args) != 1 || !k.TypesInfo.Types[receiver].IsValue() {
		return outer, w, false
	}
	w, ok = k.writer(receiver)
	return outer, w, ok
}

// checkWrite reports a call of fmt whose text the call at outer, perhaps the same, gives to w.
func (k *checker) checkWrite(call fmtCall, outer inspector.Cursor, w writer) {
	fix := k.src.Fix(outer, "Write the parts directly")
	if is.Postponed(outer) { // a deferred call would convert its operands too early
		fix.Refuse()
	}
	if first := call.pieces[0]; first.conversion == verbatimBytes && idiom.HasLent(k.Pass, outer, w.Expr) {
		fix.Refuse()
	}
	var code []string
	switch stmt, discarded := idiom.Statement(outer); {
	case !w.exact():
		code = []string{k.sameWrite(fix, w, call.pieces)}
		fix.Replace(outer.Node(), code[0])
	case discarded && k.splits(stmt, w, call.pieces):
		code = k.writes(fix, stmt, w, call.pieces)
	default:
		code = []string{k.oneWrite(fix, w, call.pieces)}
		fix.Replace(outer.Node(), code[0])
	}
	reads := clarity(len(call.pieces) == 1 && call.pieces[0].writesPlainly() && w.exact())
	k.record(call, check.Cost{Rule: writeRule, Remedy: finding.Proven(writeAdvice(code), reads)}, fix)
}

func (p piece) writesPlainly() bool { return p.operand == nil || p.written != nil }

func writeAdvice(code []string) string {
	return rewrite.Advice(strings.Join(code, "; "), "WriteString and strconv's Append functions for the parts")
}

// checkJoinedWrite reports w.WriteString(a + b).
func (k *checker) checkJoinedWrite(c inspector.Cursor) {
	call := c.Node().(*ast.CallExpr)
	if _, name := typed.Method(call); name != "WriteString" || len(call.Args) != 1 {
		return
	}
	_, w, ok := k.writtenTo(c.ChildAt(edge.CallExpr_Args, 0))
	stmt, discarded := idiom.Statement(c)
	if !ok || !discarded || !w.exact() {
		return
	}
	var pieces []piece
	for _, term := range k.terms(call.Args[0]) {
		pieces = appendPiece(pieces, k.operandPiece(term, verbatim))
	}
	if len(pieces) < 2 || !k.splits(stmt, w, pieces) {
		return
	}
	fix := k.src.Fix(c, "Write the parts directly")
	code := k.writes(fix, stmt, w, pieces)
	k.Record(check.Cost{
		Rule: writeRule, Node: call.Args[0], What: "a temporary string is joined only to be written",
		Remedy: finding.Proven(writeAdvice(code), finding.Longer), Price: finding.Price{Nanos: 15}, Fix: fix.Build(),
	})
}

// splits reports whether stmt may become one write for each piece.
func (k *checker) splits(stmt inspector.Cursor, w writer, pieces []piece) bool {
	if len(pieces) == 1 {
		return true
	}
	if !k.src.OwnsLine(stmt) || !k.Effects.Pure(w.Expr) || !k.independent(pieces) {
		return false
	}
	if v := k.Effects.Var(w.Expr); v != nil && k.isPrivate(v) {
		return !k.mentions(pieces, v)
	}
	first := pieces[0].operand
	return k.inert(pieces) && (first == nil || !k.Effects.Disturbs(first, w.Expr))
}

// isPrivate reports whether v holds a writer that its function made and shows to nothing before it
// returns. No operand can then reach the writer, and a panic takes the partial text with it.
func (k *checker) isPrivate(v *types.Var) bool {
	private, known := k.private[v]
	if !known {
		init, declared := k.Effects.Initializer(v)
		private = declared && v.Kind() == types.LocalVar && k.isEmptyWriter(init) && !slices.ContainsFunc(k.Effects.Uses(v), k.exposes)
		k.private[v] = private
	}
	return private
}

func (k *checker) isEmptyWriter(init ast.Expr) bool {
	if address, ok := init.(*ast.UnaryExpr); ok {
		init = address.X
	}
	if typed.CalleeIn(k.TypesInfo, init, "bytes") == "NewBuffer" {
		return k.TypesInfo.Types[init.(*ast.CallExpr).Args[0]].IsNil()
	}
	_, literal := init.(*ast.CompositeLit)
	return init == nil || literal || k.Effects.Builtin(init) == "new"
}

func (k *checker) exposes(use effects.Use) bool {
	if use.Access.Has(effects.Captured | effects.Written) {
		return true
	}
	if is.InReturn(use.Ident) {
		return false
	}
	c := use.Ident.Parent()
	if c.ParentEdgeKind() == edge.CallExpr_Fun {
		_, name := typed.Method(c.Parent().Node())
		lends := name == "AvailableBuffer" && c.Parent().ParentEdgeKind() == edge.CallExpr_Args
		return is.Postponed(c.Parent()) || !lends && !slices.Contains(discreetMethods, name)
	}
	if _, address := c.Node().(*ast.UnaryExpr); address {
		c = c.Parent()
	}
	writes := strings.HasPrefix(typed.CalleeIn(k.TypesInfo, c.Node(), "fmt"), "Fprint") || typed.CalleeIn(k.TypesInfo, c.Node(), "io") == "WriteString"
	return !writes || is.Postponed(c)
}

var discreetMethods = []string{"Write", "WriteString", "WriteByte", "WriteRune", "String", "Len", "Grow", "Reset", "Truncate"}

// writes replaces stmt by a statement for each piece, and returns them.
func (k *checker) writes(fix *rewrite.Fix, stmt inspector.Cursor, w writer, pieces []piece) []string {
	code := make([]string, len(pieces))
	for i, p := range pieces {
		if char, ok := p.char(); ok {
			code[i] = k.src.Operand(w.Expr, token.HighestPrec) + ".WriteByte(" + char + ")"
		} else {
			code[i] = k.write(fix, w, p)
		}
	}
	fix.ReplaceStmt(stmt, code...)
	return code
}

// oneWrite spells a single call that writes all pieces and has the results of Fprint.
func (k *checker) oneWrite(fix *rewrite.Fix, w writer, pieces []piece) string {
	if len(pieces) == 1 {
		return k.write(fix, w, pieces[0])
	}
	return k.src.Operand(w.Expr, token.HighestPrec) + ".WriteString(" + k.concatenation(fix, pieces) + ")"
}

// sameWrite spells the one call of Write that fmt makes, with the text built in the spare capacity
// of a bufio.Writer. No operand may write there meanwhile.
func (k *checker) sameWrite(fix *rewrite.Fix, w writer, pieces []piece) string {
	fix.Require("go1.18")
	state := k.Effects.Storage(w.Expr)
	if _, isPointer := k.Effects.Core(w.Expr).(*types.Pointer); isPointer {
		state = append(k.Effects.Reads(w.Expr), k.Effects.Elements(w.Expr)...)
	}
	if !k.Effects.Pure(w.Expr) || slices.ContainsFunc(pieces, func(p piece) bool {
		return p.operand != nil && len(k.Effects.Writers(p.operand, state)) > 0
	}) {
		fix.Refuse()
	}
	receiver := k.src.Operand(w.Expr, token.HighestPrec)
	return receiver + ".Write(" + k.appendedAll(fix, receiver+".AvailableBuffer()", pieces) + ")"
}

func (k *checker) write(fix *rewrite.Fix, w writer, p piece) string {
	receiver := k.src.Operand(w.Expr, token.HighestPrec)
	if p.operand == nil {
		return receiver + ".WriteString(" + p.literal() + ")"
	}
	holes := k.holes(fix, p)
	pos := p.operand.Pos()
	switch {
	case p.written != nil:
		holes["w"] = rewrite.Hole{Text: receiver}
		return fix.Expand(p.written, holes)
	case !k.src.Allows(pos, p.since):
		return receiver + ".WriteString(" + fix.Expand(p.conversion.text, holes) + ")"
	case w.kind != builder && k.src.Allows(pos, "go1.21") && k.Effects.Pure(w.Expr) && k.Effects.Pure(p.operand) && !k.isBytes(p):
		holes["dst"] = rewrite.Hole{Text: receiver + ".AvailableBuffer()"}
	default:
		holes["dst"] = rewrite.Hole{Text: fmt.Sprintf("%s([]%s, 0, %d)", fix.Builtin("make"), fix.Builtin("byte"), p.scratch)}
	}
	return receiver + ".Write(" + fix.Expand(p.appended, holes) + ")"
}
