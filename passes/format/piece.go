package format

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A piece is literal text, or an operand with its conversion.
type piece struct {
	text string
	raw  bool // text was written in back quotes

	operand    ast.Expr
	variable   string // that holds the operand, if a fix evaluates it beforehand
	missesSign bool   // it is wrong for a negative operand
	*conversion
}

// piecesFor returns what verb makes of an operand. It fails if that is off the fast path.
func (k *checker) piecesFor(v verb, operand ast.Expr) ([]piece, bool) {
	t := k.TypesInfo.TypeOf(operand)
	conv := conversionFor(v, t)
	if slices.ContainsFunc(methodsFor(v.letter), func(name string) bool { return typed.HasMember(t, name) }) {
		isPlain := v == verb{letter: 's'} || v == verb{letter: 'v'}
		return []piece{{operand: operand, conversion: stringer}}, isPlain && k.hasSafeString(operand)
	}
	if conv == nil {
		return nil, false
	}
	if lit, ok := operand.(*ast.BasicLit); ok && (conv != verbatim || v.width > 0) {
		return []piece{{text: fmt.Sprintf(v.String(), k.value(lit))}}, true
	}
	p := piece{operand: operand, conversion: conv}
	if v.width == 0 || conv == upperByte {
		if conv == verbatim && is.String(t) {
			return k.joined(operand), true
		}
		return []piece{p}, true
	}
	pad := piece{operand: operand, conversion: padding(v, conv, t)}
	// The sign goes before the zeros. In a width of 2 it leaves no room for any.
	pad.missesSign = v.flag == "0" && v.width > 2 && !is.Basic(t, types.IsUnsigned)
	if v.flag == "-" {
		return []piece{p, pad}, pad.conversion != nil
	}
	return []piece{pad, p}, pad.conversion != nil
}

// value returns what fmt is given for a string or a number.
func (k *checker) value(lit *ast.BasicLit) any {
	value := k.TypesInfo.Types[lit].Value
	if lit.Kind == token.FLOAT {
		number, _ := constant.Float64Val(value)
		return number
	}
	return constant.Val(value)
}

// joined returns the pieces of a concatenation.
func (k *checker) joined(e ast.Expr) []piece { return k.piecesOf(k.terms(e)) }

func (k *checker) piecesOf(terms []ast.Expr) (pieces []piece) {
	for _, term := range terms {
		p := piece{operand: term, conversion: verbatim}
		if lit, ok := term.(*ast.BasicLit); ok {
			text, _ := typed.String(k.TypesInfo, lit)
			p = piece{text: text, raw: lit.Value[0] == '`'}
		}
		pieces = appendPieces(pieces, p)
	}
	return pieces
}

// terms returns the operands of a concatenation. A constant counts as one.
func (k *checker) terms(e ast.Expr) (terms []ast.Expr) {
	for {
		sum, ok := e.(*ast.BinaryExpr)
		if !ok || sum.Op != token.ADD || k.isConstant(e) {
			terms = append(terms, e)
			slices.Reverse(terms)
			return terms
		}
		terms, e = append(terms, sum.Y), sum.X
	}
}

func (k *checker) isConstant(e ast.Expr) bool { return k.TypesInfo.Types[e].Value != nil }

// appendPieces adds more to pieces, merging neighbouring text.
func appendPieces(pieces []piece, more ...piece) []piece {
	for _, p := range more {
		switch last := len(pieces) - 1; {
		case p.isText() && last >= 0 && pieces[last].isText():
			pieces[last].text += p.text
		case !p.isText() || p.text != "":
			pieces = append(pieces, p)
		}
	}
	return pieces
}

func (p piece) isText() bool { return p.operand == nil }

func (p piece) padsNumber() bool { return !p.isText() && p.pads == paddedNumber }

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

func (p piece) String() string { return types.ExprString(p.operand) }

// operands returns the operands of pieces, in order.
func operands(pieces []piece) (all []ast.Expr) {
	for _, p := range pieces {
		if !p.isText() {
			all = append(all, p.operand)
		}
	}
	return all
}
