package values_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/values"
)

// TestQuestions answers, for each call of a function that is named after a question, that question.
func TestQuestions(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), &analysis.Analyzer{
		Name: "probe", Doc: "ask about values", Requires: []*analysis.Analyzer{inspect.Analyzer, paths.Analyzer, values.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			v, p := pass.ResultOf[values.Analyzer].(*values.Values), pass.ResultOf[paths.Analyzer].(*paths.Paths)
			for c := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Preorder((*ast.CallExpr)(nil)) {
				call := c.Node().(*ast.CallExpr)
				switch fmt.Sprint(call.Fun) {
				case "origin":
					pass.Reportf(call.Pos(), "%s", types.ExprString(v.Origin(call.Args[0])))
				case "unchanging":
					pass.Reportf(call.Pos(), "%t", v.Unchanging(call.Args[0]))
				case "invariant":
					pass.Reportf(call.Pos(), "%t", v.Invariant(call.Args[0], p.At(call.Pos()).Loop))
				case "onlyType":
					pass.Reportf(call.Pos(), "[%s]", v.OnlyType(call.Args[0]))
				case "uses":
					uses, complete := v.Uses(call)
					_, measured := v.OnlyMeasured(c)
					_, failing := v.OnlyOnFailure(call)
					pass.Reportf(call.Pos(), "%d complete=%t len=%t failure=%t", len(uses), complete, measured, failing)
				}
			}
			return nil, nil
		},
	}, "a")
}
