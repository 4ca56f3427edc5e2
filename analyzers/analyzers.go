// Package analyzers lists the passes, for every host.
package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/passes/boxing"
	"github.com/perflint/perflint/passes/calls"
	"github.com/perflint/perflint/passes/convert"
	"github.com/perflint/perflint/passes/copies"
	"github.com/perflint/perflint/passes/directive"
	"github.com/perflint/perflint/passes/dispatch"
	"github.com/perflint/perflint/passes/escape"
	"github.com/perflint/perflint/passes/format"
	"github.com/perflint/perflint/passes/hoist"
	"github.com/perflint/perflint/passes/layout"
	"github.com/perflint/perflint/passes/noalloc"
	"github.com/perflint/perflint/passes/prealloc"
)

// All holds every check. The check of directives needs the findings of all others.
var All = append(slices.Clip(costs), directive.New(costs...))

var costs = []*analysis.Analyzer{
	dispatch.Analyzer,
	escape.Analyzer,
	boxing.Analyzer,
	copies.Analyzer,
	format.Analyzer,
	prealloc.Analyzer,
	convert.Analyzer,
	hoist.Analyzer,
	calls.Analyzer,
	layout.Analyzer,
	noalloc.Analyzer,
}

// Under go vet and golangci-lint the gate sees the findings of one check and of those that it
// requires. Any other check's finding can stand for an allocation that boxing or escape finds, so
// these two require the rest. A pass cannot say so itself, because it imports no other pass.
func init() {
	symptoms := []*analysis.Analyzer{boxing.Analyzer, escape.Analyzer}
	for _, check := range costs {
		if !slices.Contains(symptoms, check) {
			for _, symptom := range symptoms {
				symptom.Requires = append(symptom.Requires, check)
			}
		}
	}
}

// Names returns the names of All, in its order.
func Names() []string {
	names := make([]string, len(All))
	for i, check := range All {
		names[i] = check.Name
	}
	return names
}
