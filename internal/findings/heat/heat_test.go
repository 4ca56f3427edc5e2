package heat_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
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
			probes := []string{"is"}
			if pass.Pkg.Scope().Lookup("BenchmarkMeasured") != nil {
				probes = append(probes, "benchmarked", "vouched")
			}
			for _, file := range pass.Files {
				for n := range ast.Preorder(file) {
					if call, ok := n.(*ast.CallExpr); ok && slices.Contains(probes, fmt.Sprint(call.Fun)) {
						want, got := types.ExprString(call.Args[0]), strconv.Quote(describe(m.At(call.Pos())))
						if fmt.Sprint(call.Fun) == "vouched" {
							got = strconv.FormatBool(m.At(call.Pos()).Vouched)
						}
						if got != want {
							pass.Reportf(call.Pos(), "is %s, want %s", got, want)
						}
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

// farLine matches lines that move when the test data is edited. Those under 20 are spelled out.
var farLine = regexp.MustCompile(` at a\.go:(\d{3}|[2-9]\d)`)

func describe(h finding.Heat) string {
	text := [...]string{finding.Cold: "cold", finding.Warm: "warm", finding.Hot: "hot"}[h.Level]
	if h.InLoop {
		text += " loop"
	}
	if h.Depth > 1 {
		text += " " + strconv.Itoa(h.Depth)
	}
	return strings.TrimSuffix(text+": "+farLine.ReplaceAllString(h.Reason, ""), ": ")
}
