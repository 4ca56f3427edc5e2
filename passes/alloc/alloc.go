// Package alloc defines the alloc check. See doc.md.
package alloc

import (
	_ "embed"
	"go/ast"
	"go/types"
	"iter"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the alloc check.
var Analyzer = check.New("alloc", doc, run)

var (
	siteRule      = finding.Declare("alloc/site", "an expression or a variable allocates")
	callRule      = finding.Declare("alloc/call", "a callee allocates")
	unknownRule   = finding.Declare("alloc/unknown", "a callee is unknown, or has no Go source, and may allocate")
	inlineRule    = finding.Declare(finding.NotInlined, "a call is not inlined")
	parameterRule = finding.Declare(finding.Parameter, "a parameter or a receiver escapes, so that callers allocate")
)

// A noter writes the notes on one function.
type noter struct {
	*check.Pass
	*model.Function
	tables
}

type tables struct {
	reserved *survey.Table // the variables and fields that are given a capacity
	inlined  *survey.Table // the sites that allocate where their function is inlined

	buffers map[*types.Var]finding.Buffer // as far as they were asked for
}

func run(p *check.Pass) {
	t := tables{idiom.Reservations(p), inlinedSites(p), map[*types.Var]finding.Buffer{}}
	for f := range p.Functions() {
		if !p.WantsNotes(f.Syntax.Pos()) || isCgoGlue(p, f) {
			continue
		}
		n := noter{p, f, t}
		for _, cost := range n.notes(f.Inventory()) {
			p.Record(cost)
		}
		n.movedSlices()
		n.onceInlined()
		n.notInlined()
		n.parameters()
	}
}

// isCgoGlue reports whether cgo made up f. Its //line directives give such code lines of the user's files.
func isCgoGlue(p *check.Pass, f *model.Function) bool {
	if f.Object == nil {
		return false
	}
	named := strings.HasPrefix(f.Object.Name(), "_cgo") || strings.HasPrefix(f.Object.Name(), "_C")
	return named && ast.IsGenerated(typed.FileAt(p.Files, f.Syntax.Pos()))
}

// notes describes each site by itself, and all that one call leads to together.
func (n *noter) notes(inventory iter.Seq[model.Allocation]) (notes []check.Cost) {
	var calls []*model.Allocation
	byNode := map[ast.Node]*model.Allocation{}
	boxes, pools := n.boxCauses(), map[ast.Node]finding.PoolUse{}
	for a := range inventory {
		if use := poolUse(a); use != finding.NoPool {
			pools[a.Node] = use
		}
		if a.Call != nil && a.Branches > a.Call.Branches { // in a branch of an inlined callee
			a.Usual = 0
		}
		switch first := byNode[a.Node]; {
		case a.Call == nil && a.Kind == flow.Recovery: // what allocates is the panic
		case a.Call == nil && n.FitsStack(n.Function, a.Site):
		case a.Call == nil:
			notes = append(notes, n.site(a, boxes))
		case first == nil:
			byNode[a.Node] = new(a)
			calls = append(calls, byNode[a.Node])
		default:
			sites, usual := model.AddSites(first.Sites, a.Sites), model.AddSites(first.Usual, a.Usual)
			if model.MoreTelling(&a.Alloc, &first.Alloc) {
				*first = a
			}
			first.Sites, first.Usual = sites, usual
		}
	}
	byCall := map[ast.Node]check.Cost{}
	for _, a := range calls {
		note := n.call(*a)
		note.Alloc.Pool = pools[a.Node]
		notes, byCall[a.Node] = append(notes, note), note
	}
	n.markRecycled(byCall)
	n.addPaths(notes)
	return notes
}

func (n *noter) notInlined() {
	calls := n.Graph.OwnCalls()
	for i := range calls {
		call := &calls[i]
		why := n.NotInlined(call)
		if why == "" {
			continue
		}
		name := n.Model.Local(call.Target.Name)
		note := check.Cost{Rule: inlineRule, Node: n.Brief(call.Node), Cause: call.Node, Subject: name, What: name + " is not inlined", Why: why}
		// Pointing at the callee also has the note made anew when that changes.
		if callee := n.Model.Declared(call.Target); callee != nil {
			note.Related = []analysis.RelatedInformation{{Pos: callee.Object.Pos(), Message: name + " is declared here"}}
		}
		n.Record(note)
	}
}

// certainty translates a condition.
func certainty(c flow.Condition) finding.Certainty {
	switch {
	case c == flow.Unconditional:
		return finding.Sure
	case c.Known():
		return finding.Sometimes
	}
	return finding.Unsure
}

// wording returns a condition as it completes "it allocates ...", and as it completes "because ...".
func wording(kind flow.Kind, c flow.Condition) (condition, cause string) {
	switch c {
	case flow.NotSmall:
		return "unless the value is in 0..255", "a boxed value may be outside 0..255"
	case flow.NoRoom:
		if kind == flow.Insertion {
			return "when the map has no room", "the map may be full"
		}
		return "when the slice has no room", "the slice may be full"
	case flow.TooLong:
		return "when it is over 32 bytes", "it may be over the 32 bytes that the stack has for it"
	case flow.ManyEntries:
		return "when it is made for over 8 entries", "it may be made for over 8 entries"
	case flow.NoSpareRecord:
		return "when the runtime has no spare record", "the runtime may have no spare one"
	case flow.TypeArgument:
		return "for some type arguments", "some type arguments need it"
	case flow.Branch:
		return "on some of the callee's paths", "some of its paths need it"
	case flow.MayEscape:
		return "if it escapes", "the model cannot tell whether it escapes"
	case flow.MayBeStatic:
		return "unless the linker lays it out", "the model cannot tell whether the linker lays it out"
	case flow.UnknownCode:
		return "if the unknown code does", ""
	}
	return "", ""
}
