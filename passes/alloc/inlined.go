package alloc

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A function that allocates nothing by itself can do so where it is inlined. A profile then blames
// the function's own line, so that line gets a note as well as the call.

// onceInlined notes what the function allocates only in its callers.
func (n *noter) onceInlined() {
	decl, ok := n.Syntax.(*ast.FuncDecl)
	if !ok || !n.Model.Inlinable(n.Object) {
		return
	}
	record := func(cost check.Cost, why string) {
		cost.Alloc.Certainty, cost.Alloc.Condition = min(cost.Alloc.Certainty, finding.Sometimes), "where its function is inlined"
		cost.Why = why
		n.Record(cost)
	}
	copied, extra := n.OnceInlined()
	if len(extra) > 0 {
		for _, cost := range (&noter{n.Pass, copied, n.tables}).notes(slices.Values(extra)) {
			record(cost, "where "+n.Object.Name()+" is inlined, the calls in its func literal are not")
		}
	}
	// In a recursive caller, the callee's variables can outlive an iteration of the caller's loop.
	sites := n.Graph.OwnSites()
	for i := range sites {
		site := &sites[i]
		noted := slices.ContainsFunc(extra, func(a model.Allocation) bool { return a.Site != nil && a.Site.Source == site.Source })
		if noted || n.Graph.Allocates(site) != model.No {
			continue
		}
		if callers := n.inlined.For(decl.Pos()).Values(siteKey(n.Pass, decl, site)); len(callers) > 0 {
			record(n.describe(site, finding.Sometimes), "it escapes where "+n.Object.Name()+" is inlined into "+check.List(callers))
		}
	}
}

// staysOnCallersStack reports whether a site escapes only from the function's own copy: each caller
// that inlines the function keeps it on the stack, and there are no callers in other packages.
func (n *noter) staysOnCallersStack(site *flow.Site) bool {
	decl, ok := n.Syntax.(*ast.FuncDecl)
	if !ok || !mayStayOnStack(decl, site) || n.Graph.Escapes(site.Cell) != model.Yes || n.AlwaysEscapes(site) {
		return false
	}
	copies, key := n.inlined.For(decl.Pos()), siteKey(n.Pass, decl, site)
	return copies.Has(onStack+key) && !copies.Has(key)
}

func mayStayOnStack(decl *ast.FuncDecl, site *flow.Site) bool {
	return !decl.Name.IsExported() && (site.Kind == flow.Closure || site.Kind == flow.Literal)
}

// onStack starts the key of a site that an inlined copy keeps on the stack.
const onStack = "stack "

// inlinedSites lists the sites that allocate in an inlined copy, each with the callers that hold one.
func inlinedSites(p *check.Pass) *survey.Table {
	return p.Survey.Table("alloc.inlined", func(note survey.Noter) {
		for _, f := range p.Model.Functions() {
			if f.Graph == nil || f.Object == nil {
				continue
			}
			for i := len(f.Graph.OwnSites()); i < len(f.Graph.Sites); i++ {
				site := &f.Graph.Sites[i]
				if site.Source == nil {
					continue
				}
				switch decl, ok := p.Paths.Decl(site.Source.Node.Pos()).(*ast.FuncDecl); {
				case !ok:
				case f.Graph.Allocates(site) != model.No:
					note(f.Syntax.Pos(), siteKey(p, decl, site), f.Object.Name())
				case mayStayOnStack(decl, site):
					note(f.Syntax.Pos(), onStack+siteKey(p, decl, site), "")
				}
			}
		}
	})
}

func siteKey(p *check.Pass, decl *ast.FuncDecl, site *flow.Site) string {
	return fmt.Sprint(p.Survey.Key(p.TypesInfo.Defs[decl.Name]), " ", site.Kind, site.Source.Node.Pos()-decl.Pos())
}
