package format

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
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
	if !ok {
		return
	}
	d := k.writes(c, w, pieces)
	if w.kind == builder { // its first steps are smaller than the temporary that fits on the stack
		d.unless("%s is usually empty", k.src.Text(w.Expr))
	}
	if d.code != nil {
		d.record(check.Cost{Rule: writeRule, Node: call.Args[0], What: "a temporary string is joined only to be written", Price: finding.Price{Nanos: 15}})
	}
}

// writes drafts a write of each piece in place of the call at c, which writes them all to w.
//
//	fmt.Fprintf(&b, "%s;", key)         b.WriteString(key)
//	                                    b.WriteByte(';')
//
// One write of their concatenation would be no remedy, since it builds what fmt has a pool for.
func (k *checker) writes(c inspector.Cursor, w writer, pieces []piece) *draft {
	d := k.draft(c, "Write the parts directly", "WriteString and strconv's Append functions for the parts")
	if w.kind == bufferedFile {
		d.unless("the writer under %s minds how the text is split", k.src.Text(w.Expr))
	}
	if w.kind == buffer {
		d.noteOverlap(c, w.Expr, pieces)
	}
	switch stmt, discarded := idiom.Statement(c); {
	case discarded:
		d.split(stmt, w.Expr, pieces, func(p piece) string {
			if char, ok := p.char(); ok {
				return k.src.Operand(w.Expr, token.HighestPrec) + ".WriteByte(" + char + ")"
			}
			return d.write(w, p)
		})
	case len(pieces) == 1 && !is.Postponed(c): // a deferred call would convert its operand too early
		d.code = []string{d.write(w, pieces[0])}
		d.fix.Replace(c.Node(), d.code[0])
	default:
		d.fix.Refuse()
	}
	return d
}

// write spells a call that writes p and has the results of Fprint.
func (d *draft) write(w writer, p piece) string {
	receiver := d.src.Operand(w.Expr, token.HighestPrec)
	switch {
	case p.isText() || p.scratch == 0 && p.written == nil:
		return receiver + ".WriteString(" + d.asString(p) + ")"
	case p.written != nil:
		return d.expand(p.written, p, receiver)
	case w.kind == bufferedFile: // it would move a scratch slice to the heap
		return receiver + ".Write(" + d.appended(receiver+".AvailableBuffer()", p) + ")"
	}
	return receiver + ".Write(" + d.onStack(p) + ")"
}
