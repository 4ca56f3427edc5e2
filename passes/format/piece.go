package format

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A piece is literal text, or an operand with its conversion.
type piece struct {
	text string
	raw  bool // text was written in back quotes

	operand ast.Expr
	*conversion
}

// operandPiece returns the piece that conv makes of e. A string literal is text like any other.
func (k *checker) operandPiece(e ast.Expr, conv *conversion) piece {
	if lit, ok := e.(*ast.BasicLit); ok && conv == verbatim {
		text, _ := typed.String(k.TypesInfo, lit)
		return piece{text: text, raw: lit.Value[0] == '`'}
	}
	return piece{operand: e, conversion: conv}
}

// appendPiece adds p to pieces, merging neighbouring text.
func appendPiece(pieces []piece, p piece) []piece {
	if n := len(pieces); p.operand == nil && n > 0 && pieces[n-1].operand == nil {
		pieces[n-1].text += p.text
		return pieces
	}
	if p.operand == nil && p.text == "" {
		return pieces
	}
	return append(pieces, p)
}

// terms returns the operands of a concatenation. A constant counts as one.
func (k *checker) terms(e ast.Expr) (terms []ast.Expr) {
	for {
		sum, ok := e.(*ast.BinaryExpr)
		if !ok || sum.Op != token.ADD || k.TypesInfo.Types[e].Value != nil {
			terms = append(terms, e)
			slices.Reverse(terms)
			return terms
		}
		terms, e = append(terms, sum.Y), sum.X
	}
}

// literal spells the text of p.
func (p piece) literal() string {
	if p.raw && strings.ContainsAny(p.text, "\"\\\n") && strconv.CanBackquote(strings.ReplaceAll(p.text, "\n", "")) {
		return "`" + p.text + "`"
	}
	return strconv.Quote(p.text)
}

// char spells the text of p as a byte, if it is one.
func (p piece) char() (string, bool) {
	if len(p.text) != 1 || p.text[0] >= utf8.RuneSelf {
		return "", false
	}
	return strconv.QuoteRune(rune(p.text[0])), true
}

// isBytes reports whether p reads a slice, which may share memory with where the text goes.
func (k *checker) isBytes(p piece) bool {
	return p.operand != nil && is.Bytes(k.TypesInfo.TypeOf(p.operand).Underlying())
}

// namesBytes reports whether any part of e is a slice of bytes, as in string(b) or len(b).
func (k *checker) namesBytes(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if e, ok := n.(ast.Expr); ok && k.TypesInfo.Types[e].IsValue() && is.Bytes(k.TypesInfo.TypeOf(e).Underlying()) {
			return true
		}
	}
	return false
}

// lineRoom is the width at which a concatenation goes on in the next line.
const lineRoom = 100

// concatenation spells pieces as one string. A long one is broken before literal text.
func (k *checker) concatenation(fix *rewrite.Fix, pieces []piece) string {
	terms := make([]string, len(pieces))
	for i, p := range pieces {
		if terms[i] = p.literal(); p.operand != nil {
			terms[i] = fix.Expand(p.conversion.text, k.holes(fix, p))
		}
		// A concatenation reads a bare string after all calls, as the call of fmt did.
		if p.conversion != verbatim && k.disturbed(pieces, i) {
			fix.Refuse()
		}
	}
	text, width := terms[0], len(terms[0])
	for i, term := range terms[1:] {
		ahead := len(term)
		if i+2 < len(terms) {
			ahead += len(terms[i+2])
		}
		if pieces[i+1].operand == nil && ahead > lineRoom/8 && width+ahead > lineRoom {
			text, width = text+" +"+fix.Continuation()+term, len(term)
		} else {
			text, width = text+" + "+term, width+len(" + ")+len(term)
		}
	}
	return text
}

func (k *checker) holes(fix *rewrite.Fix, p piece) rewrite.Holes {
	if p.conversion == hexArray && !k.TypesInfo.Types[p.operand].Addressable() {
		fix.Refuse()
		return rewrite.Holes{"x": {Text: "sum"}}
	}
	return rewrite.Holes{"x": {Expr: p.operand}}
}

// maxCompared bounds the pieces that are compared pair by pair.
const maxCompared = 64

// disturbed reports whether a later operand can change that of pieces[i]. That matters because fmt
// converts none before it has evaluated all.
func (k *checker) disturbed(pieces []piece, i int) bool {
	return pieces[i].operand != nil && (len(pieces) > maxCompared || slices.ContainsFunc(pieces[i+1:], func(later piece) bool {
		return later.operand != nil && k.Effects.Disturbs(later.operand, pieces[i].operand)
	}))
}

// independent reports whether each piece can be put out before the next is evaluated.
func (k *checker) independent(pieces []piece) bool {
	for i := range pieces {
		if k.disturbed(pieces, i) {
			return false
		}
	}
	return true
}

// inert reports whether the pieces after the first neither act, nor panic, nor read a slice.
// Nothing can then tell that the earlier ones have been put out.
func (k *checker) inert(pieces []piece) bool {
	return !slices.ContainsFunc(pieces[1:], func(p piece) bool {
		return p.operand != nil && (!k.Effects.Inert(p.operand) || k.namesBytes(p.operand))
	})
}

// mentions reports whether the operands after the first name v.
func (k *checker) mentions(pieces []piece, v *types.Var) bool {
	return slices.ContainsFunc(pieces[1:], func(p piece) bool { return p.operand != nil && len(k.Effects.UsesIn(v, p.operand)) > 0 })
}

// readsAsWell reports whether a concatenation is as clear as the format was: a lone operand, or a
// few strings and at most one int.
func readsAsWell(pieces []piece) bool {
	if len(pieces) == 1 {
		return pieces[0].conversion != float32Text && pieces[0].conversion != float64Text
	}
	operands, numbers := 0, 0
	for _, p := range pieces {
		switch p.conversion {
		case nil:
		case verbatim:
			operands++
		case smallDecimal:
			operands, numbers = operands+1, numbers+1
		default:
			return false
		}
	}
	return operands <= 3 && numbers <= 1
}
