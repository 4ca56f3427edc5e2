// Package boxing defines the boxing check. See doc.md.
package boxing

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the boxing check.
var Analyzer = check.New("boxing", doc, run)

var (
	argument = finding.Declare("boxing/argument", "a value is allocated to be passed as an interface")
	variadic = finding.Declare("boxing/variadic", "values are allocated to be passed as ...any")
	result   = finding.Declare("boxing/result", "a value is allocated to be returned as an interface")
	store    = finding.Declare("boxing/store", "a value is allocated to be stored or sent as an interface")
)

// A group holds the conversions that one call, literal or statement causes.
type group struct {
	*check.Pass
	function *model.Function
	owner    ast.Node
	sites    []*flow.Site
}

func run(p *check.Pass) {
	s := sharing{Pass: p, source: rewrite.New(p.Pass)}
	s.folded = p.Survey.Table("boxing", s.noteFolding)
	for f := range p.Functions() {
		var groups []*group
		byOwner := map[ast.Node]*group{}
		for site := range f.Allocations(flow.Box) {
			if isSmallEnum(site.Source.Type) {
				continue
			}
			g := byOwner[site.Source.Owner]
			if g == nil {
				g = &group{Pass: p, function: f, owner: site.Source.Owner}
				byOwner[g.owner], groups = g, append(groups, g)
			}
			g.sites = append(g.sites, site)
		}
		shared := s.find(groups)
		for _, g := range groups {
			g.record(shared[g])
		}
	}
}

func (g *group) record(shared advice) {
	first, last := g.sites[0], g.sites[len(g.sites)-1]
	reason := g.function.Explain(first.Cell)
	if reason.Text == "" {
		reason.Text = fmt.Sprintf("it is over %d bytes", target.MaxStackBox)
	}
	var names []string
	var bytes int64
	for _, site := range g.sites {
		names = append(names, model.Text(site.Source.Node))
		bytes += g.Model.Layout.Shape(site.Source.Type).Size
	}
	names = slices.Compact(names)
	cost := check.Cost{
		Rule: g.rule(), Node: model.Span{From: first.Source.Node.Pos(), To: last.Source.Node.End()},
		Subject: strings.Join(names, ", "), Why: reason.Text, Related: reason.Path,
		Remedy: g.library(), Price: check.Allocating(len(g.sites), bytes),
	}
	if cost.Remedy.Text == "" {
		cost.Remedy, cost.Fix = cmp.Or(shared.Remedy, finding.Conditional(cmp.Or(g.parameter(), g.result()))), shared.fix
	}
	if call, ok := g.owner.(*ast.CallExpr); ok {
		cost.Cause = call // another check may have a better call to offer
	}
	if len(g.sites) == 1 {
		cost.What = fmt.Sprintf("boxing %s (%s) allocates", names[0], g.describe(first))
	} else {
		cost.What = fmt.Sprintf("boxing %s allocates up to %d objects", check.List(names), len(g.sites))
	}
	if len(names) > 1 {
		cost.Why = strings.Replace(cost.Why, "it is", "they are", 1)
	}
	g.Record(cost)
}

// describe names the type of a value and says what decides whether boxing it allocates.
func (g *group) describe(site *flow.Site) string {
	t := site.Source.Type
	name := g.Model.TypeName(t)
	switch {
	case site.Generic > 0:
		return name + ", unless that is a pointer type"
	case g.Model.Layout.Boxing(t) == target.UnlessSmall && is.Basic(typed.Core(t), types.IsInteger):
		return name + ", unless in 0..255"
	case g.Model.Layout.Boxing(t) != target.Always:
		return name
	}
	return fmt.Sprintf("%s, %d B", name, g.Model.Layout.Shape(t).Size)
}

func (g *group) rule() finding.Rule {
	switch owner := g.owner.(type) {
	case *ast.ReturnStmt:
		return result
	case *ast.CallExpr:
		fun := g.TypesInfo.Types[owner.Fun]
		sig, ok := typed.Core(fun.Type).(*types.Signature)
		if !ok || fun.IsType() || g.Effects.Builtin(owner) == "append" {
			return store
		}
		last, rest := g.sites[len(g.sites)-1].Source.Node, sig.Params().Len()-1
		if sig.Variadic() && rest < len(owner.Args) && last.Pos() >= owner.Args[rest].Pos() {
			return variadic
		}
		return argument
	}
	return store
}

// isSmallEnum reports whether all the constants of t have boxes that the runtime preallocates.
func isSmallEnum(t types.Type) bool {
	members := typed.Enumeration(t)
	return members != nil && !slices.ContainsFunc(members, func(member constant.Value) bool {
		n, exact := constant.Uint64Val(member)
		return !exact || n > 255
	})
}
