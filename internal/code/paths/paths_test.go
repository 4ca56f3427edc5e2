package paths_test

import (
	"fmt"
	"go/ast"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/code/paths"
)

// TestAt compares the argument of each call of "is" with a description of its place.
func TestAt(t *testing.T) {
	probes := 0
	analysistest.Run(t, analysistest.TestData(), &analysis.Analyzer{
		Name: "probe", Doc: "describe places", Requires: []*analysis.Analyzer{paths.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			p := pass.ResultOf[paths.Analyzer].(*paths.Paths)
			for n := range ast.Preorder(pass.Files[0]) {
				if call, ok := n.(*ast.CallExpr); ok && fmt.Sprint(call.Fun) == "is" {
					probes++
					want, _ := strconv.Unquote(call.Args[0].(*ast.BasicLit).Value)
					if got := describe(p, p.At(call.Pos())); got != want {
						pass.Reportf(call.Pos(), "is %q, want %q", got, want)
					}
				}
			}
			return nil, nil
		},
	}, "a")
	if probes == 0 {
		t.Error("no probes")
	}
}

// describe lists cold or always, then the pace of each loop from the innermost outwards.
func describe(p *paths.Paths, place paths.Place) string {
	var words []string
	if place.Cold {
		words = append(words, "cold")
	}
	if place.Always {
		words = append(words, "always")
	}
	for loop := place.Loop; loop != nil; loop = p.At(loop.Pos()).Loop {
		words = append(words, [...]string{paths.Busy: "loop", paths.Waiting: "waiting", paths.Sifting: "sifting", paths.Brief: "brief", paths.Slow: "slow"}[p.Pace(loop)])
	}
	return strings.Join(words, " ")
}
