package format

import (
	"fmt"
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
//	b = fmt.Appendf(b, "id=%d", id)     idText := strconv.AppendInt(make([]byte, 0, 20), int64(id), 10)
//	                                    b = slices.Grow(b, len(idText)+3)
//	                                    b = append(b, "id="...)
//	                                    b = append(b, idText...)
func (k *checker) appends(c inspector.Cursor, dst ast.Expr, pieces []piece) *draft {
	d := k.draft(appendRule, c, "Append the parts directly", "slices.Grow and an append for each part")
	slice := k.src.Text(dst)
	isNil := k.TypesInfo.Types[dst].IsNil()
	if isBuilt := len(pieces) == 1 && !pieces[0].isText() && pieces[0].scratch > 0; isNil && isBuilt {
		slice = "[]" + d.fix.Builtin("byte") + "(" + slice + ")"
	} else if isNil {
		if !slices.ContainsFunc(pieces, neverEmpty) {
			d.unless("empty text must leave the result nil")
		}
		if k.Effects.NewCapacityProbe().ShowsCapacity(c) {
			d.unless("the result needs spare capacity")
		}
		d.code = []string{"[]" + d.fix.Builtin("byte") + "(" + d.concatenation(c, pieces) + ")"}
		d.fix.Replace(c.Node(), d.code[0])
		return d
	}
	if len(pieces) > 1 || pieces[0].conversion != verbatimBytes { // append itself allows for overlap
		d.noteOverlap(c, dst, pieces)
	}
	switch assign, ok := idiom.Assignment(c); {
	case len(pieces) == 1:
		d.keepOrder(c, pieces)
		if k.isFloat(pieces[0]) { // AppendFloat fills the spare capacity before it knows whether all fits
			d.code = []string{d.fix.Builtin("append") + "(" + slice + ", " + d.onStack(pieces[0]) + "...)"}
		} else {
			d.code = []string{d.appended(slice, pieces[0])}
		}
		d.fix.Replace(c.Node(), d.code[0])
	case ok && assign.Tok == token.ASSIGN && k.Effects.Same(assign.Lhs[0], dst):
		d.keepRepeatable(dst, pieces)
		d.fix.Require("go1.21")
		d.split(c.Parent(), pieces, destination{
			grow: func(size string) string {
				return fmt.Sprintf("%s = %s(%[1]s, %[3]s)", slice, d.fix.Qualified("slices", "Grow"), size)
			},
			put: func(p piece) string { return slice + " = " + d.appended(slice, p) },
		})
	default:
		d.fix.Refuse()
	}
	return d
}
