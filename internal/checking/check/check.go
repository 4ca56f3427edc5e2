// Package check turns a function that finds costs into a go/analysis analyzer.
//
// A check records every real cost, and ranks none. perflint's own driver caches the records. In any
// other host a Suite shows them to the gate, and reports what that admits.
package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"iter"
	"reflect"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/values"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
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
	Values     *values.Values
	Survey     *survey.Survey
	Directives *directive.Set
	Settings   *settings.Settings

	heat     *heat.Map
	scope    *scope
	visiting token.Pos // names the function if the check panics
	record   Record
	seen     map[identity]bool
	garbage  garbageIndex
}

// An identity tells findings apart. It holds positions, because //line directives can make spans equal.
type identity struct {
	rule     finding.Rule
	pos, end token.Pos
	what     string
}

// A Record is the result of a recorder: all that one check has found in a package.
type Record struct {
	Findings    []finding.Finding
	diagnostics []analysis.Diagnostic // of each finding, without a message
}

// New returns the analyzer of a check, for use by itself. Its result is a []finding.Finding.
// The check runs after the given others, and can see their findings.
func New(name, doc string, run func(*Pass), after ...*analysis.Analyzer) *analysis.Analyzer {
	recorder := &analysis.Analyzer{
		Name: name,
		Doc:  doc,
		URL:  "https://github.com/perflint/perflint/blob/main/docs/checks/" + name + ".md",
		Requires: append([]*analysis.Analyzer{
			inspect.Analyzer, model.Analyzer, paths.Analyzer, heat.Analyzer, directive.Analyzer, settings.Analyzer,
			effects.Analyzer, survey.Analyzer, values.Analyzer, scopeAnalyzer,
		}, recordersOf(after)...),
		ResultType: reflect.TypeFor[*Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			p := &Pass{
				Pass:       pass,
				Inspector:  pass.ResultOf[inspect.Analyzer].(*inspector.Inspector),
				Model:      pass.ResultOf[model.Analyzer].(*model.Model),
				Effects:    pass.ResultOf[effects.Analyzer].(*effects.Index),
				Values:     pass.ResultOf[values.Analyzer].(*values.Values),
				Paths:      pass.ResultOf[paths.Analyzer].(*paths.Paths),
				Survey:     pass.ResultOf[survey.Analyzer].(*survey.Survey),
				heat:       pass.ResultOf[heat.Analyzer].(*heat.Map),
				Directives: pass.ResultOf[directive.Analyzer].(*directive.Set),
				Settings:   pass.ResultOf[settings.Analyzer].(*settings.Settings),
				scope:      pass.ResultOf[scopeAnalyzer].(*scope),
				seen:       map[identity]bool{},
			}
			if err := p.Model.Complete(); err != nil {
				return nil, err
			}
			return &p.record, p.guard(run)
		},
	}
	return newSuite([]*analysis.Analyzer{recorder}).Analyzers[0]
}

// Nodes visits the package's nodes of the given types in source order. It leaves out the
// declarations whose findings no one can see.
func (p *Pass) Nodes(types ...ast.Node) iter.Seq[inspector.Cursor] {
	return func(yield func(inspector.Cursor) bool) {
		for _, decl := range p.scope.decls {
			for c := range decl.Preorder(types...) {
				p.visiting = c.Node().Pos()
				if !yield(c) {
					return
				}
			}
		}
	}
}

// Functions visits the package's functions that have a body, and its initializers, as Nodes does.
func (p *Pass) Functions() iter.Seq[*model.Function] {
	return func(yield func(*model.Function) bool) {
		for _, f := range p.Model.Functions() {
			if p.visiting = f.Syntax.Pos(); f.Graph != nil && p.scope.has(p.visiting) && !yield(f) {
				return
			}
		}
	}
}

// Others returns the findings of the checks that this one requires.
func (p *Pass) Others() []finding.Finding {
	var others []finding.Finding
	for _, required := range p.Analyzer.Requires {
		if record, ok := p.ResultOf[required].(*Record); ok {
			others = append(others, record.Findings...)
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
