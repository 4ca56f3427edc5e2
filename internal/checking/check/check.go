// Package check turns a function that finds costs into a go/analysis analyzer.
//
// A check records every real cost. Its analyzer reports those that the gate admits and returns all
// of them as its result, which perflint's own driver caches.
package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"iter"
	"reflect"
	"runtime/debug"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/heat"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Pass is what a check knows of a package.
type Pass struct {
	*analysis.Pass
	Inspector  *inspector.Inspector
	Model      *model.Model
	Effects    *effects.Index
	Paths      *paths.Paths
	Survey     *survey.Survey
	Heat       *heat.Map
	Directives *directive.Set
	Settings   *settings.Settings

	visiting    token.Pos // names the function if the check panics
	findings    []finding.Finding
	diagnostics map[identity]analysis.Diagnostic
}

type identity struct {
	rule finding.Rule
	span finding.Span
	what string
}

// New returns the analyzer of a check. Its result is a []finding.Finding.
func New(name, doc string, run func(*Pass)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name,
		Doc:  doc,
		URL:  "https://github.com/perflint/perflint/blob/main/docs/checks/" + name + ".md",
		Requires: []*analysis.Analyzer{
			inspect.Analyzer, model.Analyzer, paths.Analyzer, heat.Analyzer, directive.Analyzer, settings.Analyzer,
			effects.Analyzer, survey.Analyzer,
		},
		ResultType: reflect.TypeFor[[]finding.Finding](),
		Run: func(pass *analysis.Pass) (any, error) {
			p := &Pass{
				Pass:        pass,
				Inspector:   pass.ResultOf[inspect.Analyzer].(*inspector.Inspector),
				Model:       pass.ResultOf[model.Analyzer].(*model.Model),
				Effects:     pass.ResultOf[effects.Analyzer].(*effects.Index),
				Paths:       pass.ResultOf[paths.Analyzer].(*paths.Paths),
				Survey:      pass.ResultOf[survey.Analyzer].(*survey.Survey),
				Heat:        pass.ResultOf[heat.Analyzer].(*heat.Map),
				Directives:  pass.ResultOf[directive.Analyzer].(*directive.Set),
				Settings:    pass.ResultOf[settings.Analyzer].(*settings.Settings),
				diagnostics: map[identity]analysis.Diagnostic{},
			}
			if err := p.Model.Complete(); err != nil {
				return nil, err
			}
			if err := p.guard(run); err != nil {
				return nil, err
			}
			return p.findings, p.publish()
		},
	}
}

// Nodes visits the package's nodes of the given types in source order.
func (p *Pass) Nodes(types ...ast.Node) iter.Seq[inspector.Cursor] {
	return func(yield func(inspector.Cursor) bool) {
		for c := range p.Inspector.Root().Preorder(types...) {
			p.visiting = c.Node().Pos()
			if !yield(c) {
				return
			}
		}
	}
}

// Functions visits the package's functions that have a body, and its initializers.
func (p *Pass) Functions() iter.Seq[*model.Function] {
	return func(yield func(*model.Function) bool) {
		for _, f := range p.Model.Functions() {
			if p.visiting = f.Syntax.Pos(); f.Graph != nil && !yield(f) {
				return
			}
		}
	}
}

// RunsEveryTurn reports whether a loop of the same function runs pos on each normal iteration.
func (p *Pass) RunsEveryTurn(pos token.Pos) bool {
	place := p.Paths.At(pos)
	return place.Loop != nil && place.Within == place.Loop && place.Unconditional()
}

// InTestFile reports whether pos is in a _test.go file.
func (p *Pass) InTestFile(pos token.Pos) bool {
	return strings.HasSuffix(p.Fset.File(pos).Name(), "_test.go")
}

// Others returns the findings of the checks that this one requires.
func (p *Pass) Others() []finding.Finding {
	var others []finding.Finding
	for _, required := range p.Analyzer.Requires {
		if findings, ok := p.ResultOf[required].([]finding.Finding); ok {
			others = append(others, findings...)
		}
	}
	return others
}

// guard turns a panic into an error that names the function under analysis.
func (p *Pass) guard(run func(*Pass)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in function %s at %s: %v\n%s",
				p.funcAt(p.visiting).Name, p.Fset.Position(p.visiting), cause, debug.Stack())
		}
	}()
	run(p)
	return nil
}

// publish reports the findings that the gate admits.
func (p *Pass) publish() error {
	g, err := gate.For(p.Settings)
	if err != nil {
		return err
	}
	for _, f := range g.Select(append(p.Others(), p.findings...)) {
		if d, own := p.diagnostics[identity{f.Rule, f.Span, f.What + f.Why}]; own {
			d.Message = f.Message()
			p.Report(d)
		}
	}
	return nil
}
