package effects

import (
	"go/ast"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/code/is"
)

func TestOtherBuilds(t *testing.T) {
	asker := &analysis.Analyzer{
		Name: "asker", Doc: "ask about each call of ask", Requires: []*analysis.Analyzer{Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			x := pass.ResultOf[Analyzer].(*Index)
			for _, use := range x.Uses(pass.Pkg.Scope().Lookup("ask")) {
				call := use.Ident.Parent().Node().(*ast.CallExpr)
				if x.Varies(call) {
					pass.Reportf(call.Pos(), "varies")
				}
				if v := x.Var(call.Args[0]); v != nil && is.Global(v) && !x.Fixed(v) {
					pass.Reportf(call.Pos(), "changes")
				}
			}
			return nil, nil
		},
	}
	analysistest.Run(t, analysistest.TestData(), asker, "example.org/app")
}
