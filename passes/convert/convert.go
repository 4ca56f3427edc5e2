// Package convert defines the convert check. See doc.md.
package convert

import (
	_ "embed"
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the convert check.
var Analyzer = check.New("convert", doc, run)

var (
	twinRule      = finding.Declare("convert/twin", "a conversion feeds a function whose twin takes the original")
	roundTripRule = finding.Declare("convert/roundtrip", "text is converted and converted back")
	keyRule       = finding.Declare("convert/key", "bytes are copied to a variable that is only looked up or compared")
	asciiRule     = finding.Declare("convert/ascii", "a string of one character is allocated")
	runesRule     = finding.Declare("convert/runes", "a string is decoded into a slice only to be ranged over or counted")
)

type checker struct {
	*check.Pass
	src *rewrite.Source
}

func run(p *check.Pass) {
	k := checker{p, rewrite.New(p.Pass)}
	for m := range table.Matches(p, k.src) {
		if i := slices.IndexFunc(m.Conversions, k.copies); i >= 0 && (m.Rule != twinRule || !k.convertsBack(m.Conversions[i])) {
			remedy, fix := m.Rewrite(k.src)
			k.record(m.Conversions[i], check.Cost{Rule: m.Rule, Remedy: remedy, Fix: fix})
		}
	}
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		if _, ok := typed.Converted(p.TypesInfo, c.Node()); !ok {
			continue
		}
		switch call := c.Node().(*ast.CallExpr); {
		case is.Runes(p.TypesInfo.TypeOf(call)) && k.copies(call):
			k.checkRunes(c)
		case is.String(p.TypesInfo.TypeOf(call)) && k.copies(call):
			k.checkKey(c)
		case is.String(p.TypesInfo.TypeOf(call)):
			k.checkASCII(c)
		}
	}
}

// copies reports whether a conversion, standing as an argument or a variable's value, copies text.
func (k checker) copies(conversion *ast.CallExpr) bool {
	to, from := k.TypesInfo.TypeOf(conversion), k.TypesInfo.Types[conversion.Args[0]]
	switch {
	case from.Value != nil:
		return false
	case is.Bytes(to):
		_, joined := ast.Unparen(conversion.Args[0]).(*ast.BinaryExpr) // joined straight into the slice
		return is.Basic(from.Type, types.IsString) && !joined && k.Model.SharesBytes(conversion) == model.No
	case is.Runes(to):
		return is.Basic(from.Type, types.IsString)
	}
	return is.Bytes(from.Type.Underlying())
}

// convertsBack reports whether a conversion undoes another. Removing both beats any twin.
func (k checker) convertsBack(conversion *ast.CallExpr) bool {
	original, ok := typed.Converted(k.TypesInfo, ast.Unparen(conversion.Args[0]))
	return ok && types.Identical(k.TypesInfo.TypeOf(original), k.TypesInfo.TypeOf(conversion))
}

// record completes the cost of a conversion. One that does not escape allocates only beyond 32 elements.
func (k checker) record(conversion *ast.CallExpr, cost check.Cost) {
	cost.Node, cost.Price = conversion, finding.Price{Nanos: 10}
	cost.What = types.ExprString(conversion) + " makes a copy"
	if k.Model.Escapes(conversion) == model.Yes {
		cost.What, cost.Price = types.ExprString(conversion)+" allocates a copy", finding.Price{Nanos: 25, Allocs: 1}
	}
	k.Record(cost)
}
