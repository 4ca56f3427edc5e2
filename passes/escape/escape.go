// Package escape defines the escape check. See doc.md.
package escape

import (
	_ "embed"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the escape check.
var Analyzer = check.New("escape", doc, run)

var (
	closureRule   = finding.Declare("escape/closure", "a func literal or a method value is allocated on the heap")
	variableRule  = finding.Declare("escape/variable", "a local variable or a parameter is moved to the heap")
	literalRule   = finding.Declare("escape/literal", "a temporary is allocated on the heap because of how it is passed")
	batchRule     = finding.Declare("escape/batch", "a loop allocates one by one what could be cut from one slice or string")
	partRule      = finding.Declare("escape/part", "a new object and one of its fields are allocated separately")
	resultRule    = finding.Declare("escape/result", "a function allocates a result that its caller could supply")
	temporaryRule = finding.Declare("escape/temporary", "a slice or a map that does not escape is too large for the stack")
	callRule      = finding.Declare("escape/call", "a function of another package allocates on every normal call")
	limitRule     = finding.Declare("escape/limit", "a function is too complex for the model, which is silent about it")
)

// A finder checks one function.
type finder struct {
	*check.Pass
	*model.Function
	source  *rewrite.Source
	hoisted map[string]bool // names that a fix already declares before a loop
}

func run(p *check.Pass) {
	source := rewrite.New(p.Pass)
	for function := range p.Functions() {
		f := finder{p, function, source, map[string]bool{}}
		for site := range f.Allocations(flow.Closure, flow.MethodValue, flow.RangeBody, flow.Wrapper) {
			f.closure(site)
		}
		for site := range f.Allocations(flow.Variable) {
			f.variable(site)
		}
		for site := range f.Allocations(flow.Literal, flow.Variadic, flow.Text) {
			if !f.literal(site) && !f.part(site) && !f.result(site) {
				f.batch(site)
			}
		}
		f.temporaries()
		f.calls()
		if f.Graph.Exhausted() && f.Object != nil {
			p.Record(check.Cost{
				Rule: limitRule, Node: model.Span{From: f.Object.Pos(), To: f.Object.Pos() + 1},
				What: "what escapes in " + f.Object.Name() + " is unknown", Why: "its pointers exceed the model's work limit",
				Remedy: finding.Remedy{Text: "split it"},
			})
		}
	}
}

// why words the reason for a site. What an inlinable function returns may stay on its caller's stack.
func (f *finder) why(site *flow.Site, reason model.Reason) string {
	if f.Object != nil && f.Model.Inlinable(f.Object) && f.Graph.Returned(site.Cell) {
		return reason.Text + ", unless a caller inlines " + f.Object.Name() + " and does not keep it"
	}
	return reason.Text
}
