// Package model predicts what the compiler makes of a package: which calls it inlines or
// devirtualizes, what escapes to the heap, and which conversions allocate.
//
// Each function is lowered (package lower), linked with what it inlines and solved (package flow),
// callees first. Summaries of exported functions travel to importers as facts. The model never runs
// the compiler; its tests compare the two.
package model

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/model/lower"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
)

// Analyzer provides a *Model. It analyses what importers can call, and the rest on demand.
var Analyzer = &analysis.Analyzer{
	Name:       "model",
	Doc:        "predict inlining, devirtualization, escape and boxing",
	Requires:   []*analysis.Analyzer{paths.Analyzer, survey.Analyzer},
	FactTypes:  []analysis.Fact{new(Summary)},
	ResultType: reflect.TypeFor[*Model](),
	Run:        run,
}

// A Summary is an encoded flow.Func.
type Summary []byte

// AFact marks Summary as an analysis.Fact.
func (*Summary) AFact() {}

// A Model answers questions about one package. It is safe for concurrent use.
type Model struct {
	Layout    *target.Layout
	Toolchain target.Toolchain

	pass    *analysis.Pass
	paths   *paths.Paths
	survey  *survey.Survey
	lowerer *lower.Package

	boxedArguments *survey.Table

	functions []*Function // in source order
	declared  map[*types.Func]*Function
	owners    map[*flow.Func]*Function
	imported  map[*types.Func]*flow.Func
	unsettled []*Function // being priced, or on a cycle with one that is
	stack     []*Function // of the search for groups of recursive functions
	current   *Function   // names the function if the model panics

	mu       sync.Mutex // guards imported and the solutions made on demand
	complete sync.Once
	failure  error
	index    index
}

func run(pass *analysis.Pass) (any, error) {
	m := &Model{
		Layout: target.NewLayout(pass.TypesSizes), Toolchain: target.CurrentToolchain(), pass: pass,
		declared: map[*types.Func]*Function{}, owners: map[*flow.Func]*Function{}, imported: map[*types.Func]*flow.Func{},
	}
	m.paths = pass.ResultOf[paths.Analyzer].(*paths.Paths)
	m.survey = pass.ResultOf[survey.Analyzer].(*survey.Survey)
	m.boxedArguments = m.survey.Table("model.boxedArguments", m.noteBoxedArguments)
	m.lowerer = &lower.Package{
		Info: pass.TypesInfo, Layout: m.Layout, Paths: m.paths, Func: m.summary,
		Estimator: &inline.Estimator{Info: pass.TypesInfo, Layout: m.Layout, CostOf: m.cost},
		Discard:   func(from, to token.Pos) { m.index.dead = append(m.index.dead, Span{from, to}) },
	}
	for _, file := range pass.Files {
		m.declare(file)
	}
	return m, m.guard(func() {
		for _, f := range m.functions {
			if f.Object != nil {
				m.ExportFact(f.Object)
			}
		}
	})
}

// declare lists the functions and the initializers of a file.
func (m *Model) declare(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			obj, ok := m.pass.TypesInfo.Defs[decl.Name].(*types.Func)
			if !ok || obj.Name() == "_" {
				m.lowerer.Discard(decl.Pos(), decl.End())
				continue
			}
			if !m.survey.Hides(obj) {
				m.functions = append(m.functions, m.declareFunc(obj, decl, file, len(m.functions)))
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && len(spec.Values) > 0 {
					f := &Function{Syntax: spec, model: m, file: file, index: len(m.functions), summary: flow.Func{Name: spec.Names[0].Name}}
					m.functions = append(m.functions, f)
				}
			}
		}
	}
}

func (m *Model) declareFunc(obj *types.Func, decl *ast.FuncDecl, file *ast.File, index int) *Function {
	f := &Function{Syntax: decl, Object: obj, model: m, file: file, index: index}
	f.summary = flow.Func{Name: QualifiedName(obj), Object: obj, Workspace: inWorkspace(m.pass), UintptrTo: uintptrTo(decl), Prepare: f.prepare}
	m.declared[obj], m.owners[&f.summary] = f, f
	return f
}

func uintptrTo(decl *ast.FuncDecl) flow.ID {
	switch {
	case inline.HasPragma(decl, "uintptrescapes"):
		return flow.Heap
	case decl.Body == nil || inline.HasPragma(decl, "uintptrkeepalive"):
		return flow.Written
	}
	return flow.None
}

// inWorkspace reports whether the package is neither standard nor from a downloaded module.
func inWorkspace(pass *analysis.Pass) bool {
	if pass.Module != nil && pass.Module.Path != "" {
		return pass.Module.Version == ""
	}
	domain, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return strings.Contains(domain, ".")
}

// ExportFact exports the summary of obj, if it is a function that importers can call.
func (m *Model) ExportFact(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok && fn.Exported() {
		if f := m.function(fn); f != nil {
			summary := Summary(flow.Encode(&f.summary, m.finish))
			m.pass.ExportObjectFact(fn, &summary)
		}
	}
}

// finish solves a function that is about to be encoded, and reports whether importers need its body.
func (m *Model) finish(summary *flow.Func) bool {
	f := m.owners[summary]
	if f == nil {
		return true
	}
	m.solve(f)
	summary.Prepared()
	return summary.Body != nil && f.dependsOnCaller
}

// summary returns what callers know of fn. For a function of this package it is filled in later.
func (m *Model) summary(fn *types.Func) *flow.Func {
	fn = fn.Origin()
	if f := m.callee(fn); f != nil {
		return &f.summary
	}
	summary := m.imported[fn]
	if summary == nil {
		var fact Summary
		if isHousekeeping(fn) {
			summary = m.housekeeping(fn)
		} else if m.pass.ImportObjectFact(fn, &fact) {
			summary = flow.Decode(fact)
		} else {
			name := QualifiedName(fn)
			summary = &flow.Func{Name: name, Cost: inline.Never, Vague: true, First: unknownCode(name)}
		}
		summary.Object = fn
		m.imported[fn] = summary
	}
	return summary
}

func (m *Model) cost(fn *types.Func) int {
	if f := m.callee(fn.Origin()); f != nil {
		return f.costToCaller()
	}
	return m.summary(fn).Cost
}

// guard turns a panic into an error that names the function under analysis.
func (m *Model) guard(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			if f := m.current; f != nil {
				err = fmt.Errorf("analysing %s at %s: %w", f.summary.Name, m.pass.Fset.Position(f.Syntax.Pos()), err)
			}
		}
	}()
	work()
	return nil
}

// Complete analyses every function of the package. The questions of a Model need it.
func (m *Model) Complete() error {
	m.complete.Do(func() {
		m.failure = m.guard(func() {
			for _, f := range m.functions {
				m.solve(f)
				f.cost()
			}
			m.index.build(m.functions)
		})
	})
	return m.failure
}
