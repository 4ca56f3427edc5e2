// Package analyzers lists the passes, for every host.
package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/passes/alloc"
	"github.com/perflint/perflint/passes/boxing"
	"github.com/perflint/perflint/passes/calls"
	"github.com/perflint/perflint/passes/convert"
	"github.com/perflint/perflint/passes/copies"
	"github.com/perflint/perflint/passes/directive"
	"github.com/perflint/perflint/passes/dispatch"
	"github.com/perflint/perflint/passes/eager"
	"github.com/perflint/perflint/passes/escape"
	"github.com/perflint/perflint/passes/format"
	"github.com/perflint/perflint/passes/hoist"
	"github.com/perflint/perflint/passes/layout"
	"github.com/perflint/perflint/passes/noalloc"
	"github.com/perflint/perflint/passes/prealloc"
	"github.com/perflint/perflint/passes/tune"
)

// Suite holds every check. The check of directives needs the findings of all others.
var Suite = check.NewSuite(append(slices.Clip(costs), directive.New(costs...))...)

// All holds the analyzer of every check, for any go/analysis host.
var All = Suite.Analyzers

var costs = []*analysis.Analyzer{
	dispatch.Analyzer,
	escape.Analyzer,
	boxing.Analyzer,
	copies.Analyzer,
	format.Analyzer,
	prealloc.Analyzer,
	convert.Analyzer,
	hoist.Analyzer,
	eager.Analyzer,
	calls.Analyzer,
	layout.Analyzer,
	noalloc.Analyzer,
	alloc.Analyzer,
	tune.New(escape.Analyzer, boxing.Analyzer, format.Analyzer, prealloc.Analyzer, convert.Analyzer, hoist.Analyzer, eager.Analyzer, calls.Analyzer),
}

// Names returns the names of All, in its order.
func Names() []string {
	names := make([]string, len(All))
	for i, a := range All {
		names[i] = a.Name
	}
	return names
}
