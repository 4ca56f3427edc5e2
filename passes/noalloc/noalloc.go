// Package noalloc defines the noalloc check. See doc.md.
package noalloc

import (
	_ "embed"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the noalloc check.
var Analyzer = check.New("noalloc", doc, run)

var (
	allocates = finding.Declare("noalloc/allocates", "a function marked //perflint:noalloc allocates")
	unproven  = finding.Declare("noalloc/unproven", "a function marked //perflint:noalloc may allocate")
)

// An audit lists the allocations of one marked function.
type audit struct {
	*check.Pass
	marked *model.Function
	seen   map[visit]bool
}

// A visit is a function that the marked one reaches.
type visit struct {
	*model.Function
	failsMarked bool // if it returns an error, the marked function fails too
}

// A route leads from the marked function to a callee.
type route struct {
	call    ast.Node // in the marked function
	inlined bool     // it starts in a copy of that function
	names   []string
	steps   []analysis.RelatedInformation
}

func run(p *check.Pass) {
	for f := range p.Functions() {
		if isMarked(p, f) {
			a := audit{p, f, map[visit]bool{}}
			a.walk(visit{f, true}, route{})
			copied, extra := f.OnceInlined()
			for _, alloc := range extra {
				a.follow(visit{copied, true}, alloc, route{inlined: true})
			}
		}
	}
}

func isMarked(p *check.Pass, f *model.Function) bool {
	decl, ok := f.Syntax.(*ast.FuncDecl)
	return ok && p.Directives.NoAlloc(decl)
}

func (a *audit) walk(v visit, to route) {
	a.seen[v] = true
	a.Survey.Read(v.Object)
	for alloc := range v.Inventory() {
		a.follow(v, alloc, to)
	}
}

// follow reports an allocation of v, or those of the callee that it stands for.
func (a *audit) follow(v visit, alloc model.Allocation, r route) {
	if a.exempt(v, alloc, r) {
		return
	}
	if r.call == nil {
		r.call = alloc.Node
	} else {
		head := model.Head(alloc.Node)
		r.steps = append(slices.Clip(r.steps), analysis.RelatedInformation{Pos: head.Pos(), End: head.End(), Message: "by way of " + v.Object.Name()})
	}
	// A summary has one allocation; of a function in this package all can be listed.
	callee := a.Model.Declared(alloc.Inner)
	if callee == nil || callee.First() == nil {
		r.names = slices.Concat(r.names, alloc.Chain)
		a.report(v.Function, alloc, r)
	} else if next := (visit{callee, v.fails(alloc.OnFailure)}); !a.seen[next] {
		r.names = slices.Concat(r.names, alloc.Chain[:slices.Index(alloc.Chain, alloc.Inner.Name)+1])
		a.walk(next, r)
	}
}

// fails reports whether the marked function fails if v ends so.
func (v visit) fails(ending flow.Ending) bool {
	return ending == flow.Exits || ending == flow.Fails && v.failsMarked
}

// exempt reports whether an allocation of v is no breach, or is reported elsewhere.
func (a *audit) exempt(v visit, alloc model.Allocation, to route) bool {
	switch {
	case alloc.Later || v.fails(alloc.Ending):
		return true
	case to.call == nil:
		return false
	case alloc.Param != 0, alloc.Generic != 0:
		return true // the caller, who gives the func value or the type argument, answers for it
	}
	// A marked callee answers for itself, but not for its errors.
	return alloc.Ending == flow.Returns && isMarked(a.Pass, v.Function)
}

func (a *audit) report(f *model.Function, alloc model.Allocation, r route) {
	label, where := f.LabelOf(alloc), ""
	c := check.Cost{Rule: unproven, Node: model.Head(r.call), Related: slices.Clone(r.steps), Price: check.Allocating(1, 0)}
	if alloc.Site != nil {
		reason := f.Explain(alloc.Site.Cell)
		c.Why, c.Related = reason.Text, append(c.Related, reason.Path...)
	}
	if len(r.names) > 0 {
		where = " in " + a.Model.Chain(r.names)
	}
	if r.inlined {
		where += " where it is inlined"
	}
	name := a.marked.Object.Name()
	switch {
	case alloc.Sure:
		c.Rule, c.What = allocates, name+" is marked noalloc, but allocates "+label+where
	case alloc.Kind.Unseen():
		c.What, c.Why = "cannot prove that "+name+" does not allocate", "it calls "+label+where+", whose code is unknown"
	default:
		c.What, c.Why = "cannot prove that "+name+" does not allocate", "it may allocate "+label+where
	}
	c.Subject = label + where
	a.Record(c)
}
