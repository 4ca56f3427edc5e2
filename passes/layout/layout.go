// Package layout defines the layout check. See doc.md.
package layout

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the layout check.
var Analyzer = check.New("layout", doc, run)

var rulePadding = finding.Declare("layout/padding", "another order of fields would make a much-used struct smaller")

// A site allocates a struct or stores it in a slice.
type site struct {
	node       ast.Expr
	typ        *types.Named
	alone      bool  // it is a heap object of its own, not an element
	size, best int64 // as allocated, now and in the best order
}

func run(p *check.Pass) {
	packings := map[*types.Named]packing{}
	inspected := inspected(p)
	if sharesLayouts(p) {
		return
	}
	for c := range p.Nodes((*ast.UnaryExpr)(nil), (*ast.CallExpr)(nil)) {
		s, ok := siteAt(p, c.Node().(ast.Expr))
		if !ok {
			continue
		}
		if _, known := packings[s.typ]; !known {
			packings[s.typ] = pack(p, s.typ)
		}
		if s.size, s.best = packings[s.typ].sizes(s.alone); s.best >= s.size {
			continue
		}
		if s.alone && p.Model.Escapes(s.node) != model.Yes {
			continue
		}
		fields := s.typ.Underlying().(*types.Struct)
		ordered := fields.Field(0).Pkg() != p.Pkg || claimed(fields) || inspected.For(s.node.Pos()).Has(p.Survey.Key(fields.Field(0)))
		if !ordered && !p.Directives.Ignores(rulePadding, s.typ.Obj().Pos()) {
			report(p, s, packings[s.typ].advice)
		}
	}
}

// siteAt recognizes &T{}, new(T), make([]T, n) and append(s, T{}) for a struct of this package.
func siteAt(p *check.Pass, e ast.Expr) (site, bool) {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op != token.AND || !is.A[*ast.CompositeLit](e.X) {
			return site{}, false
		}
	case *ast.CallExpr:
		name := p.Effects.Builtin(e)
		manyElements := name == "make" && p.TypesInfo.Types[e.Args[len(e.Args)-1]].Value == nil
		if name != "new" && name != "append" && !manyElements {
			return site{}, false
		}
	}
	s := site{node: e}
	switch t := p.Effects.Core(e).(type) {
	case *types.Pointer:
		s.typ, _ = types.Unalias(t.Elem()).(*types.Named)
		s.alone = true
	case *types.Slice:
		s.typ, _ = types.Unalias(t.Elem()).(*types.Named)
	}
	return s, s.typ != nil && s.typ.Obj().Pkg() == p.Pkg && s.typ.TypeArgs() == nil
}

// report records one site. All the sites of a type have its declaration as their cause.
func report(p *check.Pass, s site, advice string) {
	name := s.typ.Obj().Name()
	decl := model.Span{From: s.typ.Obj().Pos(), To: s.typ.Obj().Pos() + token.Pos(len(name))}
	price := check.Allocating(0, s.size-s.best)
	price.Of = s.size
	p.Record(check.Cost{
		Rule: rulePadding, Node: s.node, Cause: decl, Subject: name,
		What:    fmt.Sprintf("%s takes %d B instead of %d", name, s.size, s.best),
		Why:     "its fields leave gaps",
		Remedy:  finding.Conditional(advice + ", if no literal or output depends on their order"),
		Price:   price,
		Related: []analysis.RelatedInformation{{Pos: decl.From, End: decl.To, Message: name + " is declared here"}},
	})
}
