package format

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A call of fmt evaluates all operands, then converts them, and only then puts out any text.
// The functions here keep a rewrite from being seen to do it in another order.

// keepOrder withholds the fix unless pieces may be converted one by one within the expression at c.
func (d *draft) keepOrder(c inspector.Cursor, pieces []piece) {
	for i, p := range pieces {
		if p.isText() {
			continue
		}
		// A conversion reads its operand before the later ones run. A bare string is read last, as fmt read it.
		changes := func(later ast.Expr) bool { return d.Effects.Disturbs(later, p.operand) }
		if p.conversion != verbatim && slices.ContainsFunc(operands(pieces[i+1:]), changes) {
			d.unless("a later call changes %s", p)
		}
		panicsFirst := func(later piece) bool {
			return !later.isText() && later.conversion != verbatim && d.panicApart(p.operand, later.operand)
		}
		if p.written != nil && slices.ContainsFunc(pieces[i+1:], panicsFirst) {
			d.unless("it matters which of two operands panics")
		}
		// What no call reads any more is read after the calls in the rest of the statement.
		if p.written != nil && d.Effects.DisturbedAfter(c, p.operand) {
			d.unless("a later call changes %s", p)
		}
	}
}

// panicApart reports whether a and b can panic in different ways, outside of any call.
func (d *draft) panicApart(a, b ast.Expr) bool {
	mayFail := func(e ast.Expr) bool { return d.Effects.Pure(e) && d.Effects.CanPanic(e) }
	if !mayFail(a) || !mayFail(b) {
		return false
	}
	a, b = withoutFields(a), withoutFields(b) // one nil pointer is like another
	return !d.Effects.Same(a, b) && (mayFail(a) || mayFail(b))
}

func withoutFields(e ast.Expr) ast.Expr {
	if field, ok := e.(*ast.SelectorExpr); ok {
		return withoutFields(field.X)
	}
	return e
}

// noteOverlap notes each slice among pieces that the call at c may overwrite as it puts text into dst.
func (d *draft) noteOverlap(c inspector.Cursor, dst ast.Expr, pieces []piece) {
	for _, e := range operands(pieces) {
		if is.A[*types.Slice](d.Effects.Core(e)) && len(d.Effects.Writers(c.Node(), d.Effects.Elements(e))) > 0 {
			d.unless("%s shares memory with %s", types.ExprString(e), types.ExprString(dst))
		}
	}
}

// split replaces stmt by the statement that put spells for each piece, which goes to dst.
func (d *draft) split(stmt inspector.Cursor, dst ast.Expr, pieces []piece, put func(piece) string) {
	if len(pieces) > 1 {
		d.reads(finding.Longer)
		if !d.Effects.CanRepeat(dst) {
			d.unless("%s must be evaluated only once", types.ExprString(dst))
		}
		pieces = d.evaluateFirst(stmt, pieces)
	}
	var stmts []string
	for _, p := range pieces {
		stmts = append(stmts, put(p))
	}
	d.fix.ReplaceStmt(stmt, stmts...)
	d.code = append(d.code, stmts...)
}

// evaluateFirst declares variables above stmt for the operands that could see a part of the text
// put out, or leave it so by a panic. It returns the pieces in terms of those variables.
func (d *draft) evaluateFirst(stmt inspector.Cursor, pieces []piece) []piece {
	mustPrecede := func(e ast.Expr) bool { return !d.Effects.CanMove(e, stmt.Node()) }
	if !slices.ContainsFunc(operands(pieces[1:]), mustPrecede) {
		return pieces
	}
	pieces = slices.Clone(pieces)
	var names, values []string
	for i, p := range pieces {
		if !p.isText() && mustPrecede(p.operand) {
			pieces[i].variable = d.fix.Fresh(namesFor(p.operand)...)
			names, values = append(names, pieces[i].variable), append(values, d.src.Text(p.operand))
		}
	}
	d.code = []string{strings.Join(names, ", ") + " := " + strings.Join(values, ", ")}
	d.fix.InsertBefore(stmt, d.code[0])
	return pieces
}

// namesFor returns candidates for the name of a variable that holds e.
func namesFor(e ast.Expr) []string {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return namesFor(e.Fun)
	case *ast.SelectorExpr:
		return []string{rewrite.Unexported(e.Sel.Name), "part"}
	}
	return []string{"part"}
}
