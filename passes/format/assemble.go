package format

import (
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// assemble replaces stmt, which writes pieces of a bounded length to a strings.Builder, by one write of
// text that it builds on the stack. The builder then grows exactly as before, whereas Grow would double it.
//
//	fmt.Fprintf(&b, "%d;", n)           text := make([]byte, 0, 21)
//	                                    text = strconv.AppendInt(text, int64(n), 10)
//	                                    text = append(text, ';')
//	                                    b.Write(text)
func (d *draft) assemble(stmt inspector.Cursor, receiver string, pieces []piece) {
	d.sprawls()
	d.summary, pieces = "one Write of text that is built on the stack", slices.Clone(pieces)
	room := 0
	for _, p := range pieces {
		if room += len(p.text); !p.isText() {
			room += p.scratch + p.width
		}
	}
	lines := d.evaluateOperands(stmt, pieces)
	if slices.ContainsFunc(pieces, piece.padsNumber) {
		lines = append(lines, d.makeText(stmt, pieces)...)
	}
	text := d.fix.Fresh("text", "line", "chunk")
	lines = append(lines, text+" := "+d.scratch(room))
	for _, p := range pieces {
		lines = append(lines, text+" = "+d.appended(text, p))
	}
	d.fix.ReplaceStmt(stmt, append(lines, receiver+".Write("+text+")")...)
	d.code = []string{d.summary}
}

// isUnbounded reports whether the text of p can be of any length.
func (p piece) isUnbounded() bool { return !p.isText() && p.scratch == 0 && p.pads == noPadding }
