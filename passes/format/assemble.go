package format

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// textRoom is the stack that assemble takes for the strings and slices among the pieces.
const textRoom = 200

// assemble replaces stmt, which writes pieces to a strings.Builder, by one write of text that it builds
// on the stack. The builder then grows exactly as before, whereas Grow would double it.
//
//	fmt.Fprintf(&b, "%s;", key)         if len(key) <= 200 {
//	                                        text := make([]byte, 0, 201)
//	                                        text = append(text, key...)
//	                                        text = append(text, ';')
//	                                        b.Write(text)
//	                                    } else {
//	                                        fmt.Fprintf(&b, "%s;", key)
//	                                    }
func (d *draft) assemble(stmt inspector.Cursor, receiver string, pieces []piece) {
	d.sprawls()
	d.summary, pieces = "one Write of text that is built on the stack", slices.Clone(pieces)
	var lead, lengths []string
	if slices.ContainsFunc(pieces, piece.isUnbounded) {
		d.reads(finding.Obscure)
		lead = d.nameOperands(stmt, pieces)
	} else {
		lead = d.evaluateOperands(stmt, pieces)
	}
	for i, p := range pieces {
		if !p.isUnbounded() {
			continue
		}
		if p.conversion != verbatim && p.conversion != verbatimBytes {
			pieces[i] = piece{operand: p.operand, variable: d.nameFor(p.operand, "Text"), conversion: madeString}
			lead = append(lead, pieces[i].variable+" := "+d.asString(p))
		}
		lengths = append(lengths, d.expand(lengthOf, pieces[i], ""))
	}
	lines := d.buildAndWrite(stmt, receiver, pieces, textRoom*min(len(lengths), 1))
	if len(lengths) > 0 {
		body := strings.Join(lines, "\n\t")
		lines = []string{fmt.Sprintf("if %s <= %d {\n\t%s\n} else {\n\t%s\n}", strings.Join(lengths, "+"), textRoom, body, d.withVariables(stmt, pieces))}
	}
	d.fix.ReplaceStmt(stmt, append(lead, lines...)...)
	d.code = []string{d.summary}
}

// isUnbounded reports whether the text of p can be of any length.
func (p piece) isUnbounded() bool { return !p.isText() && p.scratch == 0 && p.pads == noPadding }

// buildAndWrite returns the statements that append pieces to a slice on the stack, and write that.
// The slice has so much room beside the text whose length has a bound.
func (d *draft) buildAndWrite(stmt inspector.Cursor, receiver string, pieces []piece, room int) (lines []string) {
	fresh := d.fix.Fresh
	if room > 0 {
		fresh = d.fix.FreshInBlock
	}
	for _, p := range pieces {
		if room += len(p.text); !p.isText() {
			room += p.scratch + p.width
		}
	}
	if pieces = slices.Clone(pieces); slices.ContainsFunc(pieces, piece.padsNumber) {
		lines = d.makeText(stmt, pieces)
	}
	text := fresh("text", "line", "chunk")
	lines = append(lines, text+" := "+d.scratch(room))
	for _, p := range pieces {
		lines = append(lines, text+" = "+d.appended(text, p))
	}
	return append(lines, receiver+".Write("+text+")")
}

// withVariables spells stmt, one level deeper, with the variables of pieces in place of their operands.
func (d *draft) withVariables(stmt inspector.Cursor, pieces []piece) string {
	text, pos := "", stmt.Node().Pos()
	for _, p := range pieces {
		if p.variable != "" && p.operand.Pos() >= pos {
			text, pos = text+d.src.Between(pos, p.operand.Pos())+p.variable, p.operand.End()
		}
	}
	text += d.src.Between(pos, stmt.Node().End())
	if strings.Contains(text, "\n") && strings.Contains(text, "`") {
		d.fix.Refuse() // the lines may be those of a raw string
	}
	return strings.ReplaceAll(text, "\n"+d.src.Indent(stmt.Node().Pos()), "\n\t")
}

// isForLongText reports whether the call at c is in the statement that assemble leaves for long text.
func (k *checker) isForLongText(c inspector.Cursor) bool {
	for depth := 0; is.A[ast.Expr](c.Node()) && depth < 2*maxPieces; depth++ {
		c = c.Parent()
	}
	block := c.Parent()
	if !is.A[*ast.BlockStmt](block.Node()) || block.ParentEdgeKind() != edge.IfStmt_Else {
		return false
	}
	choice := block.Parent().Node().(*ast.IfStmt)
	test, compares := choice.Cond.(*ast.BinaryExpr)
	if !compares || test.Op != token.LEQ || !k.isConstant(test.Y) || len(choice.Body.List) == 0 {
		return false
	}
	last, isCall := choice.Body.List[len(choice.Body.List)-1].(*ast.ExprStmt)
	if !isCall || k.Effects.Builtin(k.terms(test.X)[0]) != "len" {
		return false
	}
	receiver, method := typed.Method(last.X)
	return method == "Write" && k.TypesInfo.Types[receiver].IsValue() && k.writer(receiver).kind == builder
}
