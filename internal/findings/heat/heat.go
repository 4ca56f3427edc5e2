// Package heat says how often each site of a package runs, and why.
//
// A loop is hot, and passes heat on to the functions that it calls. Each call and each branch on the
// way uses some of it up, so that the rare branches of distant callees stay warm.
package heat

import (
	"go/ast"
	"go/token"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// Analyzer provides a *Map.
var Analyzer = &analysis.Analyzer{
	Name:       "heat",
	Doc:        "estimate how often code runs",
	Requires:   []*analysis.Analyzer{inspect.Analyzer, paths.Analyzer, directive.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*Map](),
	Run: func(pass *analysis.Pass) (any, error) {
		return &Map{
			pass:       pass,
			inspector:  pass.ResultOf[inspect.Analyzer].(*inspector.Inspector),
			paths:      pass.ResultOf[paths.Analyzer].(*paths.Paths),
			directives: pass.ResultOf[directive.Analyzer].(*directive.Set),
			settings:   pass.ResultOf[settings.Analyzer].(*settings.Settings),
		}, nil
	},
}

// A Map holds the heat of one package. It is safe for concurrent use.
type Map struct {
	pass       *analysis.Pass
	inspector  *inspector.Inspector
	paths      *paths.Paths
	directives *directive.Set
	settings   *settings.Settings

	once     sync.Once
	forTests bool // the whole package
	isTool   bool
	bodies   map[ast.Node]*body // by top-level declaration or func literal
	work     map[stretch]int
}

// At returns the heat of the code at pos.
func (m *Map) At(pos token.Pos) finding.Heat {
	m.once.Do(m.build)
	owner := m.bodies[m.paths.Decl(pos)]
	if owner == nil {
		return finding.Heat{Level: finding.Warm} // a type or a constant
	}
	r := m.rateAt(pos)
	if (owner.test || owner.generated) && m.directives.Heat(pos) == nil {
		r.level = finding.Cold
	}
	heat := finding.Heat{Level: r.level, Vouched: r.trust > 0, InLoop: r.inLoop, Depth: r.depth, Work: float64(m.workAt(pos))}
	if m.isUnhurried(owner, r) {
		heat.Work = slowCall
	}
	if r.level == finding.Hot {
		heat.Reason = r.reason(m.pass.Fset)
	}
	return heat
}

// isUnhurried reports whether code in owner is part of a start, a stop or an answer to a person.
func (m *Map) isUnhurried(owner *body, r rate) bool {
	// A name alone is too little to hide the waste in a short function without a loop.
	onlyNamed := owner.chore && !m.isTool && !r.inLoop && owner.statements <= fewStatements
	return r.seldom && !onlyNamed || owner.describes && owner.rate.level != finding.Hot
}

// Incidental reports whether pos is in a long function, and no more than one loop repeats it.
func (m *Map) Incidental(pos token.Pos) bool { return m.InLongFunction(pos) && m.At(pos).Depth <= 1 }

// InLongFunction reports whether the function around pos is too long to have only one job.
func (m *Map) InLongFunction(pos token.Pos) bool {
	m.once.Do(m.build)
	owner := m.bodies[m.paths.Decl(pos)]
	return owner != nil && owner.statements > fewStatements
}
