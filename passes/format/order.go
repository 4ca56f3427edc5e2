package format

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// A call of fmt evaluates all operands, then converts them, and only then puts out any text.
// These functions keep a rewrite from being seen to do it in another order.

// keepOrder withholds the fix unless pieces may be converted one by one within the expression at c.
func (d *draft) keepOrder(c inspector.Cursor, pieces []piece) {
	for i, p := range pieces {
		if p.isText() {
			continue
		}
		// A conversion reads its operand before the later ones run. A bare string is read last, as fmt read it.
		actsFirst := func(later ast.Expr) bool { return !d.Effects.CanJoin(p.operand, later) }
		switch {
		case p.conversion == verbatim:
		case d.changedBy(p, pieces[i+1:]):
			d.unless("a later call changes %s", p)
		case slices.ContainsFunc(operands(pieces[i+1:]), actsFirst):
			d.unless("a later call must run even if %s panics", p)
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

// changedBy reports whether evaluating the later pieces may change the text of p.
func (k *checker) changedBy(p piece, later []piece) bool {
	return !p.isText() && slices.ContainsFunc(operands(later), func(e ast.Expr) bool {
		readsMore := p.conversion == stringer && !k.Effects.Pure(e) // String may read any variable
		return readsMore || k.Effects.Disturbs(e, p.operand)
	})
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

// noteOverlap notes each operand among pieces that the call at c may overwrite as it puts text into dst.
func (d *draft) noteOverlap(c inspector.Cursor, dst ast.Expr, pieces []piece) {
	for _, e := range operands(pieces) {
		text := d.Effects.Viewed(e)
		if is.A[*types.Slice](d.Effects.Core(e)) {
			text = d.Effects.Elements(e)
		}
		if len(d.Effects.Writers(c.Node(), text)) > 0 {
			d.unless("%s shares memory with %s", types.ExprString(e), types.ExprString(dst))
		}
	}
}

// keepWriter notes if an operand can change which builder or buffer w denotes. A call takes its
// address before it evaluates them, and the rewrite afterwards.
func (d *draft) keepWriter(w writer, pieces []piece) {
	reads := d.Effects.Path(w.Expr)
	if is.A[*types.Pointer](d.Effects.Core(w.Expr)) {
		reads = d.Effects.Reads(w.Expr)
	}
	for _, e := range operands(pieces) {
		if len(d.Effects.Writers(e, reads)) > 0 {
			d.unless("%s changes what %s denotes", types.ExprString(e), w)
		}
	}
}

// keepRepeatable notes if dst cannot be named once for each of several pieces.
func (d *draft) keepRepeatable(dst ast.Expr, pieces []piece) {
	if len(pieces) > 1 && !d.Effects.CanRepeat(dst) {
		d.unless("%s must be evaluated only once", types.ExprString(dst))
	}
}
