package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/heat"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A scope holds the top-level declarations whose findings this run can show.
type scope struct {
	decls      []inspector.Cursor // in source order
	byPosition []ast.Node
}

var scopeAnalyzer = &analysis.Analyzer{
	Name:       "scope",
	Doc:        "choose the declarations to check",
	Requires:   []*analysis.Analyzer{inspect.Analyzer, survey.Analyzer, heat.Analyzer, directive.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*scope](),
	Run:        func(pass *analysis.Pass) (any, error) { return newScope(pass), nil },
}

func newScope(pass *analysis.Pass) *scope {
	var (
		covers     = pass.ResultOf[survey.Analyzer].(*survey.Survey).Covers
		heat       = pass.ResultOf[heat.Analyzer].(*heat.Map)
		directives = pass.ResultOf[directive.Analyzer].(*directive.Set)
		extras     = pass.ResultOf[settings.Analyzer].(*settings.Settings).Extras()
	)
	s := new(scope)
	for file := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Children() {
		wanted := true
		switch heat.OfFile(file.Node().Pos()) {
		case finding.TestCode:
			wanted = extras.Tests
		case finding.Generated:
			wanted = extras.Generated
		}
		for c := range file.Children() {
			decl, ok := c.Node().(ast.Decl)
			if !ok || !covers(decl.Pos()) {
				continue
			}
			if wanted || directives.In(decl.Pos(), decl.End()) {
				s.decls, s.byPosition = append(s.decls, c), append(s.byPosition, decl)
			}
		}
	}
	slices.SortFunc(s.byPosition, func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return s
}

// declAt returns the declaration in scope that holds pos, or nil.
func (s *scope) declAt(pos token.Pos) ast.Node { return typed.NodeAt(s.byPosition, pos) }

func (s *scope) has(pos token.Pos) bool { return s.declAt(pos) != nil }

// WantsNotes reports whether anyone can see the notes on the declaration at pos. A directive there
// may be meant to ignore one.
func (p *Pass) WantsNotes(pos token.Pos) bool {
	decl := p.scope.declAt(pos)
	return decl != nil && (p.Settings.Extras().RecordsNotes() && p.Survey.Shows(pos) || p.Directives.In(decl.Pos(), decl.End()))
}

// IsHot reports whether a directive or a setting makes the code at pos hot, if only through a caller.
func (p *Pass) IsHot(pos token.Pos) bool { return p.heat.At(pos).Level == finding.Hot }
