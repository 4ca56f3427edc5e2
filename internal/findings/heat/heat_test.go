package heat_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/heat"
	"github.com/perflint/perflint/internal/findings/settings"
)

// TestAt compares the argument of each call of "is" with a description of its heat.
func TestAt(t *testing.T) {
	marks := map[string]any{"hot": []any{"marked.Hot"}, "cold": []any{"marked.Cold"}}
	if err := settings.Hosted.Override(map[string]any{"heat": marks}); err != nil {
		t.Fatal(err)
	}
	results := analysistest.Run(t, analysistest.TestData(), &analysis.Analyzer{
		Name: "probe", Doc: "describe heat", Requires: []*analysis.Analyzer{heat.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			m := pass.ResultOf[heat.Analyzer].(*heat.Map)
			tested := pass.Pkg.Scope().Lookup("BenchmarkMeasured") != nil
			for _, file := range pass.Files {
				for n := range ast.Preorder(file) {
					call, ok := n.(*ast.CallExpr)
					if ok && fmt.Sprint(call.Fun) == "branch" && !m.At(call.Pos()).Branch {
						pass.Reportf(call.Pos(), "is not in a branch")
					}
					if !ok || fmt.Sprint(call.Fun) != "is" && (!tested || fmt.Sprint(call.Fun) != "withTests") {
						continue
					}
					if want, got := types.ExprString(call.Args[0]), strconv.Quote(describe(m.At(call.Pos()))); got != want {
						pass.Reportf(call.Pos(), "is %s, want %s", got, want)
					}
				}
			}
			return nil, nil
		},
	}, "a", "marked")
	if len(results) == 0 {
		t.Error("nothing was analysed")
	}
}

func describe(h finding.Heat) string {
	words := []string{h.Level.String()}
	add := func(condition bool, word string) {
		if condition {
			words = append(words, word)
		}
	}
	add(h.Level == finding.Cold, [...]string{"", "path", "initialiser", "test", "generated", "mark", "callers"}[h.Cold])
	add(h.InLoop(), strings.Repeat("loop ", max(h.Depth-1, 0))+"loop")
	add(h.FromLoop(), "from loop")
	add(h.Work >= 200, "slow")
	add(h.Evidence != "", "("+h.Evidence+")")
	return strings.Join(words, " ")
}
