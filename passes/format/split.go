package format

import (
	"cmp"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
)

// A destination spells the statements that put text into a writer or a slice.
type destination struct {
	grow func(size string) string
	put  func(piece) string
}

// split replaces stmt, which puts out pieces at once, by a statement for each.
//
// All text is made first and the destination grows once, by its exact length. So no operand can see
// a part of it put out or leave it so by a panic, and spare capacity is used only if all of it fits.
func (d *draft) split(stmt inspector.Cursor, pieces []piece, to destination) {
	var lead, puts []string
	if len(pieces) > 1 {
		d.sprawls()
		pieces = slices.Clone(pieces)
		lead = slices.Concat(d.evaluateOperands(stmt, pieces), d.makeText(stmt, pieces), []string{to.grow(d.size(pieces))})
		d.fix.InsertBefore(stmt, lead...)
	}
	for _, p := range pieces {
		puts = append(puts, to.put(p))
	}
	d.fix.ReplaceStmt(stmt, puts...)
	d.code = append(lead, puts...)
}

// evaluateOperands gives operands their variables in one statement, if one after another would not
// be the same, or one would be evaluated twice.
func (d *draft) evaluateOperands(stmt inspector.Cursor, pieces []piece) []string {
	needsVariable := func(p piece) bool {
		if p.isText() {
			return false
		}
		return p.repeats && !d.Effects.CanRepeat(p.operand) || d.cannotSlice(p)
	}
	inOrder := d.Effects.CanJoin(operands(pieces)...)
	for i, p := range pieces {
		inOrder = inOrder && !needsVariable(p) && !d.changedBy(p, pieces[i+1:])
	}
	if inOrder {
		return nil
	}
	var names, values []string
	for i, p := range pieces {
		if i > 0 && !p.isText() && p.operand == pieces[i-1].operand { // a value and its padding
			pieces[i].variable = pieces[i-1].variable
		} else if !p.isText() && (!d.isStable(p.operand, stmt) || d.cannotSlice(p)) {
			pieces[i].variable = d.nameFor(p.operand, "")
			names, values = append(names, pieces[i].variable), append(values, d.src.Text(p.operand))
		}
	}
	if names == nil {
		return nil
	}
	return []string{strings.Join(names, ", ") + " := " + strings.Join(values, ", ")}
}

// isStable reports whether e may be evaluated at any point of stmt, and more than once.
func (k *checker) isStable(e ast.Expr, stmt inspector.Cursor) bool {
	return k.Effects.CanRepeat(e) && k.Effects.CanMove(e, stmt.Node())
}

// makeText returns the declarations after which each operand among pieces is a string or a slice
// that is ready to be put out.
func (d *draft) makeText(stmt inspector.Cursor, pieces []piece) (declarations []string) {
	declare := func(i int, suffix, value string, made *conversion) {
		pieces[i] = piece{operand: pieces[i].operand, variable: d.nameFor(pieces[i].operand, suffix), conversion: made}
		declarations = append(declarations, pieces[i].variable+" := "+value)
	}
	for i, p := range pieces {
		switch {
		case p.isText() || p.padsNumber():
		case p.conversion == verbatim || p.conversion == verbatimBytes:
			if p.variable == "" && !d.isStable(p.operand, stmt) {
				declare(i, "", d.src.Text(p.operand), p.conversion)
			}
		case p.pads == paddedString:
			declare(i, "Padding", d.asString(p), madeString)
		case p.scratch > 0 && p.conversion != boolean:
			declare(i, "Text", d.onStack(p), madeBytes)
		default:
			declare(i, "Text", d.asString(p), madeString)
		}
	}
	for i, p := range pieces {
		if p.padsNumber() {
			number := slices.IndexFunc(pieces, func(other piece) bool { return other.operand == p.operand && !other.padsNumber() })
			p.variable = pieces[number].variable
			declare(i, "Padding", d.asString(p), madeString)
		}
	}
	return declarations
}

// size spells the length of the text of pieces that are ready.
func (d *draft) size(pieces []piece) string {
	var terms []string
	literal := 0
	for _, p := range pieces {
		if literal += len(p.text); !p.isText() {
			terms = append(terms, d.expand(lengthOf, p, ""))
		}
	}
	if literal > 0 {
		terms = append(terms, strconv.Itoa(literal))
	}
	return strings.Join(terms, "+")
}

var lengthOf = rewrite.MustTemplate("len(x)")

// nameFor returns a new name for a variable that holds e, or what suffix says of it.
func (d *draft) nameFor(e ast.Expr, suffix string) string {
	plain := cmp.Or(strings.ToLower(suffix), "part")
	noun := rewrite.Noun(e)
	if noun == "" {
		return d.fix.Fresh(plain, "value"+suffix)
	}
	return d.fix.Fresh(noun+suffix, noun+cmp.Or(suffix, "Part"), plain)
}
