package format

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
)

// appendedTo matches append(dst, c...).
func (k *checker) appendedTo(c inspector.Cursor) (dst ast.Expr, ok bool) {
	call, ok := c.Parent().Node().(*ast.CallExpr)
	if !ok || !call.Ellipsis.IsValid() || k.Effects.Builtin(call) != "append" {
		return nil, false
	}
	return call.Args[0], is.Bytes(k.TypesInfo.TypeOf(call.Args[0]))
}

// appends drafts an append of each piece in place of the call at c, which appends them all to dst.
//
//	b = fmt.Appendf(b, "id=%d", id)     b = append(b, "id="...)
//	                                    b = strconv.AppendInt(b, int64(id), 10)
func (k *checker) appends(c inspector.Cursor, dst ast.Expr, pieces []piece) *draft {
	d := k.draft(c, "Append the parts directly", "append and strconv's Append functions for the parts")
	slice := k.src.Text(dst)
	if k.TypesInfo.Types[dst].IsNil() {
		if !slices.ContainsFunc(pieces, neverEmpty) {
			d.unless("empty text must leave the result nil")
		}
		d.code = []string{"[]" + d.fix.Builtin("byte") + "(" + d.concatenation(c, pieces) + ")"}
		d.fix.Replace(c.Node(), d.code[0])
		return d
	}
	// One append writes to the spare room only if all of the text fits. Several, like the many in
	// AppendFloat, fill it before they move on.
	if (len(pieces) > 1 || k.isFloat(pieces[0])) && !k.Effects.Unshared(dst, c.Node()) {
		d.unless("another slice uses the spare capacity of %s", slice)
	}
	if len(pieces) > 1 || pieces[0].conversion != verbatimBytes { // append itself allows for overlap
		d.noteOverlap(c, dst, pieces)
	}
	switch assign, ok := idiom.Assignment(c); {
	case len(pieces) == 1:
		d.keepOrder(c, pieces)
		d.code = []string{d.appended(slice, pieces[0])}
		d.fix.Replace(c.Node(), d.code[0])
	case ok && assign.Tok == token.ASSIGN && k.Effects.Same(assign.Lhs[0], dst):
		d.split(c.Parent(), dst, pieces, func(p piece) string { return slice + " = " + d.appended(slice, p) })
	default:
		d.fix.Refuse()
	}
	return d
}
