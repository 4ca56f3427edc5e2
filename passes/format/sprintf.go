package format

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// concatenates drafts a concatenation of pieces in place of the expression at c.
//
//	fmt.Sprintf("%s:%d", name, id)      name + ":" + strconv.Itoa(id)
func (k *checker) concatenates(c inspector.Cursor, pieces []piece) *draft {
	d := k.draft(sprintfRule, c, "Build the string without fmt", "concatenation and strconv")
	d.code = []string{d.concatenation(c, pieces)}
	d.fix.ReplaceExpr(c, d.code[0])
	if slices.ContainsFunc(pieces, piece.padsNumber) {
		d.code[0] = d.summary // it names variables that the message does not show
	}
	if !slices.ContainsFunc(pieces, k.varies) && !k.takesConstant(c) {
		d.unless("a constant is an error here")
	}
	// A concatenation returns its only operand that is not empty, where fmt made a copy.
	mayShare := func(p piece) bool {
		if p.conversion == stringer { // that of a struct may return a field
			t := k.TypesInfo.TypeOf(p.operand)
			return !is.Basic(t, types.IsInteger) && !isStandardStringer(t)
		}
		return p.conversion == verbatim && !k.Effects.CanShare(c, p.operand)
	}
	if !slices.ContainsFunc(pieces, neverEmpty) && slices.ContainsFunc(pieces, mayShare) {
		d.unless("the result must be a copy")
	}
	return d
}

// varies reports whether p keeps a concatenation from being a constant.
func (k *checker) varies(p piece) bool {
	return !p.isText() && !(p.conversion == verbatim && k.isConstant(p.operand))
}

func neverEmpty(p piece) bool { return p.isText() || p.scratch > 0 || p.conversion == quoted }

// clearPieces is the most that a concatenation holds before it reads worse than a format.
const clearPieces = 3

// concatenation spells pieces as one string, for the place of the expression at c.
func (d *draft) concatenation(c inspector.Cursor, pieces []piece) string {
	if slices.ContainsFunc(pieces, piece.padsNumber) {
		pieces = d.prepare(c, pieces)
	} else {
		d.keepOrder(c, pieces)
	}
	hasText, oneNumber := slices.ContainsFunc(pieces, piece.isText), d.boxesOneNumber(pieces)
	terms, calls := make([]string, len(pieces)), 0
	for i, p := range pieces {
		if !p.isText() && p.conversion != verbatim {
			calls++
		}
		// Only next to a literal does the compiler skip the copy that converts bytes.
		isLongBytes := !p.isText() && (p.conversion == verbatimBytes || p.scratch > convertedOnStack)
		if isLongBytes && len(pieces) > 1 && !hasText {
			d.unless("%s is long", p)
		}
		switch {
		case !d.allocatesString(p, len(pieces) == 1, hasText), oneNumber && d.boxesPayForItoa(c, pieces):
			terms[i] = d.asString(p)
		case oneNumber:
			terms[i] = d.fix.Builtin("string") + "(" + d.appended(d.scratch(p.scratch), p) + ")"
		default:
			terms[i] = d.fix.Builtin("string") + "(" + d.onStack(p) + ")"
		}
	}
	if calls > 1 || len(pieces) > clearPieces || slices.ContainsFunc(pieces, d.clutters) {
		d.reads(finding.Longer)
	}
	return d.joinTerms(pieces, terms)
}

// boxesOneNumber reports whether the only piece that needs room is a decimal number that fmt may box.
// That is worth a fix in any code. Mostly the number goes on the stack even so, since Itoa allocates from
// 100 on, and a box only from 256.
func (k *checker) boxesOneNumber(pieces []piece) bool {
	built := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !k.allocatesString(p, false, false) })
	isDecimal := len(built) == 1 && slices.Contains([]*conversion{smallDecimal, signedDecimal, unsignedDecimal}, built[0].conversion)
	return isDecimal && k.allocatesInBox(built[0].operand)
}

// boxesPayForItoa reports whether pieces, of which one is a decimal number, take no more objects with a string
// for that number. Any other operand that is not empty saves a box. If all are empty the text is short, and
// so it saves the result, provided that the expression at c can stay on the stack.
func (k *checker) boxesPayForItoa(c inspector.Cursor, pieces []piece) bool {
	length := 0
	for _, p := range pieces {
		switch {
		case p.isText():
			length += len(p.text)
		case p.conversion == verbatim && k.Values.Constant(p.operand) == nil: // a known value needs no box
		case k.allocatesString(p, false, false):
			length += len("255") // fmt boxes any other number that Itoa allocates for
		default:
			return false
		}
	}
	return length <= convertedOnStack && k.isTemporary(c)
}

// isTemporary reports whether the string at c is only compared, looked up or passed to a function that does not keep it.
func (k *checker) isTemporary(c inspector.Cursor) bool {
	if v := idiom.Temporary(k.Pass, c); v != nil {
		return !slices.ContainsFunc(k.Effects.Uses(v), func(use effects.Use) bool {
			return idiom.Temporary(k.Pass, use.Ident) != nil || !k.isTemporary(use.Ident)
		})
	}
	switch c.ParentEdgeKind() {
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return !isSum(c.Parent().Node())
	case edge.IndexExpr_Index:
		_, access := k.Effects.AccessAt(c.Parent())
		return !access.Has(effects.Written)
	}
	return idiom.Lent(k.Pass, c)
}

// convertedOnStack is the most bytes that the compiler converts to a temporary string without the heap.
const convertedOnStack = 32

// prepare makes the text of the operands before the statement around c, and returns the pieces that remain.
//
//	return fmt.Sprintf("%5d", n)        nText := strconv.AppendInt(make([]byte, 0, 20), int64(n), 10)
//	                                    nPadding := "     "[min(len(nText), 5):]
//	                                    return nPadding + string(nText)
func (d *draft) prepare(c inspector.Cursor, pieces []piece) []piece {
	for _, p := range pieces {
		if p.conversion == verbatimBytes && d.Effects.DisturbedAfter(c, p.operand) {
			d.unless("a later call changes %s", p)
		}
	}
	stmt, pieces := rewrite.StatementAround(c), slices.Clone(pieces)
	lead := slices.Concat(d.evaluateOperands(stmt, pieces), d.makeText(stmt, pieces))
	if d.Effects.RunsFirst(c) {
		d.fix.InsertBefore(stmt, lead...)
	} else {
		d.fix.Refuse()
	}
	return pieces
}

// clutters reports whether p is hard to read in a concatenation: it is part of a sentence, it has
// quotes next to the literal's own, or its operand is not of a type that strconv takes as it is.
func (k *checker) clutters(p piece) bool {
	if p.isText() || p.conversion == stringer {
		return strings.ContainsAny(p.text, "\"'`") || len(strings.Fields(p.text)) > 2
	}
	basic, _ := types.Default(types.Unalias(k.TypesInfo.TypeOf(p.operand))).(*types.Basic)
	switch {
	case basic == nil:
		return true
	case basic.Kind() == types.Int:
		return p.conversion != smallDecimal
	}
	return !slices.Contains([]types.BasicKind{types.String, types.Bool, types.Int64, types.Uint64}, basic.Kind())
}

func (k *checker) isFloat(p piece) bool {
	return !p.isText() && is.Basic(k.TypesInfo.TypeOf(p.operand), types.IsFloat)
}

// allocatesString reports whether the plain spelling of p may allocate more than the result, and
// the stack could hold its text instead.
func (k *checker) allocatesString(p piece, alone, nextToText bool) bool {
	switch {
	case p.isText() || p.scratch == 0 || p.conversion == boolean:
		return false
	case p.conversion == character:
		return !nextToText // string(r) allocates even for one byte, if that is all the result
	}
	// FormatFloat has room only for the shortest form.
	return !alone || p.scratch > shortFloat || is.Array(k.TypesInfo.TypeOf(p.operand))
}

// lineRoom is the width at which a concatenation goes on in the next line.
const lineRoom = 100

// joinTerms adds up the terms that spell pieces. A long sum is broken before literal text.
func (d *draft) joinTerms(pieces []piece, terms []string) string {
	text, width := terms[0], len(terms[0])
	for i, term := range terms[1:] {
		ahead := len(term)
		if i+2 < len(terms) {
			ahead += len(terms[i+2])
		}
		if pieces[i+1].isText() && ahead > lineRoom/8 && width+ahead > lineRoom {
			text, width = text+" +"+d.fix.Continuation()+term, len(term)
			d.reads(finding.Longer)
		} else {
			text, width = text+" + "+term, width+len(" + ")+len(term)
		}
	}
	return text
}

// takesConstant reports whether the expression at c may become a constant. Elsewhere the compiler
// could then find a duplicate key or case, or an index out of range.
func (k *checker) takesConstant(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return k.takesConstant(c.Parent())
	case edge.CallExpr_Args:
		// An untyped constant could change the type argument that is inferred from it.
		fn := typed.Callee(k.TypesInfo, c.Parent().Node().(*ast.CallExpr))
		// Go vet checks the constants that a function like Print is given.
		return fn != nil && fn.Signature().TypeParams().Len() == 0 && !fn.Signature().Variadic()
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.ReturnStmt_Results, edge.KeyValueExpr_Value, edge.CompositeLit_Elts:
		return true
	}
	return false
}
