// Package heat says what source can say of how often code runs: whether it is cold, whether someone
// has marked it hot, whether a loop repeats it, and how much other work that loop does.
//
// It guesses nothing else, because no guess from source predicts which code matters.
package heat

import (
	"go/ast"
	"go/token"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// Analyzer provides a *Map.
var Analyzer = &analysis.Analyzer{
	Name: "heat",
	Doc:  "tell cold code, marked code and loops apart",
	Requires: []*analysis.Analyzer{
		inspect.Analyzer, survey.Analyzer, paths.Analyzer, model.Analyzer, directive.Analyzer, settings.Analyzer,
	},
	ResultType: reflect.TypeFor[*Map](),
	Run: func(pass *analysis.Pass) (any, error) {
		m := &Map{
			pass:       pass,
			inspector:  pass.ResultOf[inspect.Analyzer].(*inspector.Inspector),
			survey:     pass.ResultOf[survey.Analyzer].(*survey.Survey),
			paths:      pass.ResultOf[paths.Analyzer].(*paths.Paths),
			model:      pass.ResultOf[model.Analyzer].(*model.Model),
			directives: pass.ResultOf[directive.Analyzer].(*directive.Set),
			settings:   pass.ResultOf[settings.Analyzer].(*settings.Settings),
		}
		m.uses = m.survey.TableWithBenchmarks("heat", m.noteUses)
		m.literals, m.coldFiles, m.hotCallees = sync.OnceValue(m.findLiterals), sync.OnceValue(m.findColdFiles), sync.OnceValue(m.findHotCallees)
		return m, nil
	},
}

// A Map holds the heat of one package. It is safe for concurrent use.
type Map struct {
	pass       *analysis.Pass
	inspector  *inspector.Inspector
	survey     *survey.Survey
	paths      *paths.Paths
	model      *model.Model
	directives *directive.Set
	settings   *settings.Settings

	uses       *survey.Table
	literals   func() map[ast.Node]manner // but those that are called on the spot
	coldFiles  func() map[*token.File]finding.Coldness
	hotCallees func() map[string]string // by key, the name of a hot caller
	works      sync.Map                 // of a loop's iteration or a function's call, by its node
	callers    sync.Map                 // of a declaration, as callersOf returns them
}

// At returns the heat of the code at pos.
func (m *Map) At(pos token.Pos) finding.Heat {
	decl := m.paths.Decl(pos)
	heat, open := m.own(pos)
	from := m.callersOf(decl)
	if open && from.heat.Level > heat.Level {
		heat = from.heat
	}
	place, literal := m.paths.At(pos), m.literalAt(pos)
	heat.Branch = !place.Unconditional()
	// A literal that is called on the spot runs only when the code around it does.
	for at := place; at.Within != at.Loop && at.Within != nil && at.Within != literal; {
		at = m.paths.At(at.Within.Pos())
		heat.Branch = heat.Branch || !at.Unconditional()
	}
	for within := place.Within; within != nil && !heat.InLiteral; within = m.paths.At(within.Pos()).Within {
		_, heat.InLiteral = within.(*ast.FuncLit)
	}
	for loop := place.Loop; loop != nil && m.literalAt(loop.Pos()) == literal; loop = m.paths.At(loop.Pos()).Loop {
		heat.Depth++
	}
	switch {
	case heat.Level == finding.Cold:
	case heat.InLoop():
		heat.Work = m.work(place.Loop)
	case literal != nil && m.literals()[literal] == repeated:
		heat.Caller, heat.Work = finding.SpanOf(m.pass.Fset, literal.Pos(), literal.Pos()), m.work(literal)
	case literal == nil && from.loop.IsValid():
		heat.Caller, heat.Work = finding.SpanOf(m.pass.Fset, from.loop, from.loop), from.work+m.work(decl)
	}
	return heat
}

var (
	warm         = finding.Heat{Level: finding.Warm}
	coldlyCalled = finding.Heat{Cold: finding.ColdCallers}
)

func cold(why finding.Coldness) finding.Heat { return finding.Heat{Cold: why} }
func hot(evidence string) finding.Heat       { return finding.Heat{Level: finding.Hot, Evidence: evidence} }

// own returns the level that the code at pos has by its own declaration, and whether the callers of
// its function can raise that.
func (m *Map) own(pos token.Pos) (heat finding.Heat, open bool) {
	mark, rare := m.directives.Heat(pos), m.paths.At(pos).Cold
	file := m.OfFile(pos)
	switch {
	case mark != nil && mark.Verb == directive.Cold:
		return cold(finding.MarkedCold), false
	case mark != nil && (!rare || m.paths.At(mark.From).Cold):
		// The failure paths inside marked code stay cold, unless the mark is on one.
		return hot("marked " + directive.Hot.String()), false
	case file != finding.NotCold:
		return cold(file), false
	case rare:
		return cold(finding.RarePath), false
	}
	heat, open = m.declared(m.paths.Decl(pos))
	for literal := m.literalAt(pos); literal != nil; literal = m.literalAt(literal.Pos()) {
		switch m.literals()[literal] {
		case once:
			return cold(finding.RarePath), false
		case kept: // it can outlive the start-up code that makes it
			if heat.Level == finding.Cold && heat.Cold != finding.MarkedCold {
				heat = warm
			}
		}
	}
	return heat, open
}

// declared is like own, for all of a declaration.
func (m *Map) declared(decl ast.Decl) (heat finding.Heat, open bool) {
	fn, isFunc := decl.(*ast.FuncDecl)
	switch {
	case decl == nil: // a type or a constant
		return warm, false
	case !isFunc || finding.FuncName(fn) == "init":
		return cold(finding.Initialiser), false
	}
	switch isHot, isCold := m.settings.Marked(m.pass.Pkg.Path(), finding.FuncName(fn)); {
	case isHot:
		return hot("marked hot in the settings"), false
	case isCold:
		return cold(finding.MarkedCold), false
	case fn.Name.IsExported():
		return warm, true
	}
	return coldlyCalled, true
}

// literalAt returns the innermost func literal around pos, or nil. One that is called on the spot
// counts as part of the code around it.
func (m *Map) literalAt(pos token.Pos) ast.Node {
	for within := m.paths.At(pos).Within; within != nil; within = m.paths.At(within.Pos()).Within {
		if _, ok := m.literals()[within]; ok {
			return within
		}
	}
	return nil
}

func (m *Map) findLiterals() map[ast.Node]manner {
	literals := map[ast.Node]manner{}
	for c := range m.inspector.Root().Preorder((*ast.FuncLit)(nil)) {
		if manner := m.mannerAt(c); manner != called {
			literals[c.Node()] = manner
		}
	}
	return literals
}
