package format

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// appendedTo matches append(dst, c...).
func (k *checker) appendedTo(c inspector.Cursor) (outer inspector.Cursor, dst ast.Expr, ok bool) {
	call, ok := c.Parent().Node().(*ast.CallExpr)
	if !ok || !call.Ellipsis.IsValid() || k.Effects.Builtin(call) != "append" {
		return c, nil, false
	}
	return c.Parent(), call.Args[0], is.Bytes(k.TypesInfo.TypeOf(call.Args[0]))
}

// checkAppend reports a call of fmt whose text the call at outer, perhaps the same, appends to dst.
func (k *checker) checkAppend(call fmtCall, outer inspector.Cursor, dst ast.Expr) {
	fix := k.src.Fix(outer, "Append the parts directly")
	pieces, slice := call.pieces, k.src.Text(dst)
	var code []string
	if len(pieces) > 1 && k.extendsInPlace(outer, dst, pieces) {
		for _, p := range pieces {
			code = append(code, slice+" = "+k.appended(fix, slice, p))
		}
		fix.ReplaceStmt(outer.Parent(), code...)
	} else {
		code = []string{k.oneAppend(fix, dst, pieces)}
		fix.Replace(outer.Node(), code[0])
	}
	remedy := rewrite.Advice(strings.Join(code, "; "), "append and strconv's Append functions for the parts")
	k.record(call, check.Cost{Rule: appendRule, Remedy: finding.Proven(remedy, clarity(len(pieces) == 1 && readsAsWell(pieces)))}, fix)
}

// extendsInPlace reports whether the call at c stands in "dst = call", and that statement may be
// repeated for each piece.
func (k *checker) extendsInPlace(c inspector.Cursor, dst ast.Expr, pieces []piece) bool {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	if !ok || c.ParentEdgeKind() != edge.AssignStmt_Rhs || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 ||
		k.src.Text(assign.Lhs[0]) != k.src.Text(dst) || !k.src.OwnsLine(c.Parent()) || !k.Effects.Pure(dst) || !k.inert(pieces) {
		return false
	}
	first := pieces[0].operand
	return first == nil || k.Effects.Pure(first)
}

// oneAppend spells a single expression that appends all pieces to dst, growing it at most once.
func (k *checker) oneAppend(fix *rewrite.Fix, dst ast.Expr, pieces []piece) string {
	slice := k.src.Text(dst)
	if k.TypesInfo.Types[dst].IsNil() {
		slice = "[]" + fix.Builtin("byte")
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.operand == nil }) {
			return slice + "(" + k.concatenation(fix, pieces) + ")"
		}
		slice += "(nil)" // empty text must leave it nil
	}
	return k.appendedAll(fix, slice, pieces)
}

func (k *checker) appendedAll(fix *rewrite.Fix, slice string, pieces []piece) string {
	if len(pieces) == 1 {
		return k.appended(fix, slice, pieces[0])
	}
	return fix.Builtin("append") + "(" + slice + ", " + k.concatenation(fix, pieces) + "...)"
}

func (k *checker) appended(fix *rewrite.Fix, slice string, p piece) string {
	if char, ok := p.char(); ok {
		return fix.Builtin("append") + "(" + slice + ", " + char + ")"
	}
	overlaps := p.conversion == hexBytes || p.conversion == hexArray // AppendEncode may overwrite what it has yet to read
	if p.operand == nil || overlaps || !k.src.Allows(p.operand.Pos(), p.since) {
		return fix.Builtin("append") + "(" + slice + ", " + k.concatenation(fix, []piece{p}) + "...)"
	}
	holes := k.holes(fix, p)
	holes["dst"] = rewrite.Hole{Text: slice}
	return fix.Expand(p.appended, holes)
}
