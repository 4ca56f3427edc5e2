package paths_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"slices"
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

// describe lists what holds at place, then each loop from the innermost outwards, with its constant count.
func describe(p *paths.Paths, place paths.Place) string {
	var words []string
	switch {
	case place.Exits && place.Fails && place.Cold:
		words = append(words, "exits")
	case place.Fails && place.Cold:
		words = append(words, "fails")
	case place.Cold:
		words = append(words, "cold")
	case place.Always:
		words = append(words, "always")
	case place.Unconditional():
		words = append(words, "each")
	}
	for loop := place.Loop; loop != nil; loop = p.At(loop.Pos()).Loop {
		if count, _ := p.Iterations(loop); count.Constant {
			words = append(words, fmt.Sprint(count.N))
		} else {
			words = append(words, "loop")
		}
	}
	return strings.Join(words, " ")
}

// TestOrder compares the expectation of each function with how its calls of a and b, and its loop, relate.
func TestOrder(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), &analysis.Analyzer{
		Name: "probe", Doc: "relate positions", Requires: []*analysis.Analyzer{paths.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			for _, decl := range pass.Files[0].Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Type.Results == nil {
					pass.Reportf(decl.Pos(), "[%s]", relate(pass.ResultOf[paths.Analyzer].(*paths.Paths), decl))
				}
			}
			return nil, nil
		},
	}, "order")
}

func relate(p *paths.Paths, decl *ast.FuncDecl) string {
	var loop, around ast.Node
	calls, weights := map[string]*ast.CallExpr{}, map[ast.Stmt]int64{}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if calls[fmt.Sprint(n.Fun)] = n; fmt.Sprint(n.Fun) == "a" {
				around = stack[len(stack)-2]
			}
		case *ast.RangeStmt:
			loop = cmp.Or[ast.Node](loop, n)
		case *ast.IncDecStmt:
			weights[n] = 1
		}
		return true
	})
	a, b := calls["a"].Pos(), calls["b"].Pos()
	holds := map[string]bool{
		"dominates": p.Dominates(a, b), "reaches": p.Reaches(a, b), "follows": p.AlwaysFollows(a, b),
		"ends": p.EndsWithin(a, around), "propagates": p.Propagates(calls["a"]),
	}
	if loop != nil {
		holds["skips"], holds["leaves"] = p.Skips(loop, b), slices.ContainsFunc(p.Jumps(loop), func(j paths.Jump) bool { return j.Leaves })
		holds[fmt.Sprint("jumps=", len(p.Jumps(loop)))], holds[fmt.Sprint("least=", p.Least(loop, weights))] = true, true
	}
	maps.DeleteFunc(holds, func(_ string, ok bool) bool { return !ok })
	return strings.Join(slices.Sorted(maps.Keys(holds)), " ")
}
