// Package layout defines the layout check. See doc.md.
package layout

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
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
	node       ast.Node
	typ        *types.Named
	alone      bool  // it is a heap object of its own, not an element
	size, best int64 // as allocated, now and in the best order
	heat       finding.Heat
}

// notable is the share of its size that a struct must lose for a finding by default.
const notable = 0.2

func run(p *check.Pass) {
	packings := map[*types.Named]packing{}
	hottest := map[*types.Named]site{}
	all := map[*types.Named][]ast.Node{}
	var order []*types.Named
	for c := range p.Nodes((*ast.UnaryExpr)(nil), (*ast.CallExpr)(nil), (*ast.AssignStmt)(nil)) {
		s, ok := siteAt(p, c.Node())
		if !ok {
			continue
		}
		if _, known := packings[s.typ]; !known {
			packings[s.typ] = pack(p, s.typ)
		}
		if s.size, s.best = packings[s.typ].sizes(s.alone); s.best >= s.size || s.alone && p.Model.Escapes(s.node.(ast.Expr)) != model.Yes {
			continue
		}
		all[s.typ] = append(all[s.typ], s.node)
		s.heat = p.Heat.At(s.node.Pos())
		if previous, seen := hottest[s.typ]; !seen {
			order = append(order, s.typ)
		} else if cmp.Or(cmp.Compare(s.heat.Level, previous.heat.Level), cmp.Compare(s.heat.Depth, previous.heat.Depth)) <= 0 {
			continue
		}
		hottest[s.typ] = s
	}
	if len(order) == 0 {
		return
	}
	fixed := fixedLayouts(p)
	for _, t := range order {
		if !fixed(t) && !p.Directives.Ignores(rulePadding, t.Obj().Pos()) {
			report(p, hottest[t], all[t], packings[t])
		}
	}
}

// siteAt recognizes &T{}, new(T), make([]T, n), append(s, T{}) and s[i] = T{} for a struct of this package.
func siteAt(p *check.Pass, n ast.Node) (site, bool) {
	var container ast.Expr
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if _, ok := n.X.(*ast.CompositeLit); ok && n.Op == token.AND {
			container = n
		}
	case *ast.CallExpr:
		switch p.Effects.Builtin(n) {
		case "new", "append":
			container = n
		case "make":
			if p.TypesInfo.Types[n.Args[len(n.Args)-1]].Value == nil {
				container = n
			}
		}
	case *ast.AssignStmt:
		if index, ok := n.Lhs[0].(*ast.IndexExpr); ok {
			container = index.X
		}
	}
	if container == nil {
		return site{}, false
	}
	s := site{node: n}
	switch t := p.Effects.Core(container).(type) {
	case *types.Pointer:
		s.typ, _ = types.Unalias(t.Elem()).(*types.Named)
		s.alone = container == n
	case *types.Slice:
		s.typ, _ = types.Unalias(t.Elem()).(*types.Named)
	}
	return s, s.typ != nil && s.typ.Obj().Pkg() == p.Pkg && s.typ.TypeArgs() == nil
}

func report(p *check.Pass, s site, all []ast.Node, packed packing) {
	name := s.typ.Obj().Name()
	cost := check.Cost{
		Rule: rulePadding, Node: s.node, Also: all, Subject: name,
		What:   fmt.Sprintf("%s takes %d B instead of %d", name, s.size, s.best),
		Why:    "its fields leave gaps",
		Advice: packed.advice,
		Price:  finding.Price{Nanos: check.Allocating(0, s.size-s.best).Nanos},
		Related: []analysis.RelatedInformation{
			{Pos: s.typ.Obj().Pos(), End: s.typ.Obj().Pos() + token.Pos(len(name)), Message: name + " is declared here"},
		},
	}
	if float64(s.size-s.best) < notable*float64(s.size) {
		cost.Worth = finding.Minor
	}
	p.Record(cost)
}
