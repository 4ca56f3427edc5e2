package format

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A writer is an expression that text is written to.
type writer struct {
	ast.Expr // without &
	kind     writerKind
}

func (w writer) String() string { return types.ExprString(w.Expr) }

// A writerKind tells the writers to which many small writes cost no more than one from all others.
type writerKind uint8

const (
	otherWriter  writerKind = iota
	builder                 // strings.Builder
	buffer                  // bytes.Buffer
	bufferedFile            // bufio.Writer
)

func (k *checker) writer(e ast.Expr) writer {
	w := writer{Expr: idiom.Receiver(k.TypesInfo, e)}
	switch t := k.TypesInfo.TypeOf(e); {
	case is.Named(t, "strings", "Builder"):
		w.kind = builder
	case is.Named(t, "bytes", "Buffer"):
		w.kind = buffer
	case is.Named(t, "bufio", "Writer"):
		w.kind = bufferedFile
	}
	return w
}

func (k *checker) convertsToBytes(c inspector.Cursor) bool {
	_, converts := typed.Converted(k.TypesInfo, c.Node())
	return converts && is.Bytes(k.TypesInfo.TypeOf(c.Node().(ast.Expr)))
}

// writtenTo matches w.WriteString(c), w.Write([]byte(c)) and io.WriteString(w, c).
func (k *checker) writtenTo(c inspector.Cursor) (outer inspector.Cursor, w writer, ok bool) {
	outer, method := c.Parent(), "WriteString"
	if k.convertsToBytes(outer) {
		outer, method = outer.Parent(), "Write"
	}
	receiver, name := typed.Method(outer.Node())
	if name != method || outer.Node().(*ast.CallExpr).Ellipsis.IsValid() {
		return outer, w, false
	}
	if args := outer.Node().(*ast.CallExpr).Args; typed.CalleeIn(k.TypesInfo, outer.Node(), "io") != "" && len(args) == 2 {
		receiver = args[0]
	} else if len(args) != 1 || !k.TypesInfo.Types[receiver].IsValue() {
		return outer, w, false
	}
	return outer, k.writer(receiver), true
}

// checkJoinedWrite reports w.WriteString(a + b).
func (k *checker) checkJoinedWrite(c inspector.Cursor) {
	call := c.Node().(*ast.CallExpr)
	if _, name := typed.Method(call); name != "WriteString" || len(call.Args) != 1 {
		return
	}
	pieces := k.joined(call.Args[0])
	if len(pieces) < 2 || len(pieces) > maxPieces {
		return
	}
	_, w, ok := k.writtenTo(c.ChildAt(edge.CallExpr_Args, 0))
	if !ok || w.kind == otherWriter {
		return
	}
	for i, p := range pieces {
		if number, conv := k.decimalIn(p.operand); conv != nil && !k.isConstant(number) {
			pieces[i] = piece{operand: number, conversion: conv}
		}
	}
	d := k.writes(c, w, pieces)
	// A variable copies the bytes that the concatenation did not. That pays for one, if the concatenation goes.
	if spared := k.sparedCopies(k.terms(call.Args[0])); spared > 1 || spared == 1 && w.kind == builder {
		d.unless("the text is long")
	}
	if w.kind == buffer && !paysWhenEmpty(pieces) {
		d.unless("all parts but one are often empty")
	}
	if d.code != nil {
		d.record(check.Cost{Node: call.Args[0], What: "a temporary string is joined only to be written", Price: finding.Price{Nanos: 15}})
	}
}

// paysWhenEmpty reports whether a write for each piece keeps up with their concatenation if the strings
// among them are empty. A concatenation of one part with empty ones copies nothing.
func paysWhenEmpty(pieces []piece) bool {
	const few = 3
	mayBeEmpty := func(p piece) bool { return p.conversion == verbatim }
	filled := slices.DeleteFunc(slices.Clone(pieces), mayBeEmpty)
	return len(filled) > 1 || len(filled) == 1 && filled[0].isText() && len(pieces) <= few
}

// decimalIn returns the integer of which the string e is the decimal text, with its conversion, or nil.
func (k *checker) decimalIn(e ast.Expr) (ast.Expr, *conversion) {
	if typed.CalleeIn(k.TypesInfo, e, "strconv") == "Itoa" {
		return e.(*ast.CallExpr).Args[0], smallDecimal
	}
	text, converts := typed.Converted(k.TypesInfo, e)
	if !converts || !k.isDecimalOnStack(text) {
		return nil, nil
	}
	if number := text.(*ast.CallExpr).Args[1]; typed.CalleeIn(k.TypesInfo, text, "strconv") == "AppendInt" {
		return number, signedDecimal
	}
	return text.(*ast.CallExpr).Args[1], unsignedDecimal
}

// writes drafts a write of each piece in place of the call at c, which writes them all to w.
//
//	fmt.Fprintf(buf, "%s;", key)        buf.Grow(len(key) + 1)
//	                                    buf.WriteString(key)
//	                                    buf.WriteByte(';')
//
// One write of their concatenation would be no remedy, since it builds what fmt has a pool for.
func (k *checker) writes(c inspector.Cursor, w writer, pieces []piece) *draft {
	d := k.draft(writeRule, c, "Write the parts directly", "Grow and a write for each part")
	if w.kind == buffer {
		d.noteOverlap(c, w.Expr, pieces)
		if pieces[0].conversion == character {
			pieces = slices.Clone(pieces)
			pieces[0].conversion = encodedCharacter
		}
	}
	d.keepWriter(w, pieces)
	receiver := k.src.Operand(w.Expr, token.HighestPrec)
	switch stmt, discarded := idiom.Statement(c); {
	case w.kind == bufferedFile: // it would move a scratch slice to the heap
		d.code = []string{"WriteString, and strconv's Append functions on its AvailableBuffer"}
		d.unless("the writer under %s minds how the text is split", w)
		d.readsLike(pieces)
	case w.kind == builder && len(pieces) > 1 && slices.ContainsFunc(pieces, piece.isUnbounded):
		d.code = []string{"a write for each part"}
		d.unless("%s has no room reserved, when it may grow more often", w)
		d.readsLike(pieces)
	case discarded && w.kind == builder && len(pieces) > 1:
		d.keepRepeatable(w.Expr, pieces)
		d.assemble(stmt, receiver, pieces)
	case discarded:
		d.keepRepeatable(w.Expr, pieces)
		d.split(stmt, pieces, d.writerAt(receiver))
	case len(pieces) == 1 && !is.Postponed(c): // a deferred call would convert its operand too early
		d.code = []string{d.write(receiver, pieces[0])}
		d.fix.Replace(c.Node(), d.code[0])
	default:
		d.fix.Refuse()
	}
	return d
}

// readsLike gives advice that has no code the clarity of the conversions among pieces.
func (d *draft) readsLike(pieces []piece) {
	for _, p := range pieces {
		if !p.isText() {
			d.reads(p.clarity)
		}
	}
}

// writerAt returns the builder or buffer that receiver names, for statements that ignore results.
func (d *draft) writerAt(receiver string) destination {
	return destination{
		grow: func(size string) string { return receiver + ".Grow(" + size + ")" },
		put: func(p piece) string {
			if char, ok := p.char(); ok {
				return receiver + ".WriteByte(" + char + ")"
			}
			return d.write(receiver, p)
		},
	}
}

// write spells a call that writes p and has the results of Fprint.
func (d *draft) write(receiver string, p piece) string {
	switch {
	case p.isText() || p.scratch == 0 && p.written == nil:
		return receiver + ".WriteString(" + d.asString(p) + ")"
	case p.written != nil:
		return d.expand(p.written, p, receiver)
	}
	return receiver + ".Write(" + d.onStack(p) + ")"
}
