// Package values answers questions about the value of an expression: what it is computed from,
// whether it ever changes, where it is used, and which concrete types it can hold.
//
// Local variables are followed on go/ssa, which is built for one function at a time and only when a
// question needs it. Memory is the business of package effects. Ask after matching on syntax.
package values

import (
	"go/ast"
	"go/types"
	"reflect"
	"sync"
	"weak"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/support/weakmap"
)

// Analyzer provides *Values. It has no facts, so it never runs on dependencies.
var Analyzer = &analysis.Analyzer{
	Name:       "values",
	Doc:        "follow values through local variables",
	Requires:   []*analysis.Analyzer{inspect.Analyzer, paths.Analyzer, effects.Analyzer, survey.Analyzer},
	ResultType: reflect.TypeFor[*Values](),
	Run: func(pass *analysis.Pass) (any, error) {
		v := &Values{
			pass:    pass,
			info:    pass.TypesInfo,
			root:    pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(),
			paths:   pass.ResultOf[paths.Analyzer].(*paths.Paths),
			effects: pass.ResultOf[effects.Analyzer].(*effects.Index),
			survey:  pass.ResultOf[survey.Analyzer].(*survey.Survey),
		}
		v.stored = v.survey.Table("values.stored", v.noteStores)
		return v, nil
	},
}

// Values answers for one package. It is safe for concurrent use.
type Values struct {
	pass    *analysis.Pass
	info    *types.Info
	root    inspector.Cursor
	paths   *paths.Paths
	effects *effects.Index
	survey  *survey.Survey

	stored *survey.Table // what each variable of an interface type is given
	pure   sync.Map      // *types.Func to bool

	functions weakmap.Map[ast.Decl, function]   // its lock guards the rest
	program   weak.Pointer[ssa.Program]         // which keeps much of each function alive
	declared  map[types.Object]inspector.Cursor // the names of package-level functions and variables
}
