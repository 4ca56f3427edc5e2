package paths

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/survey"
)

// BenchmarkLongFunction shows that the time for each statement does not grow with the function.
func BenchmarkLongFunction(b *testing.B) {
	for _, statements := range []int{1_000, 10_000} {
		source := "package p\nfunc f(n int, err error) error {\n" +
			strings.Repeat("for range n { if err != nil { return err }; n++ }\n", statements/4) + "return nil }"
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", source, 0)
		if err != nil {
			b.Fatal(err)
		}
		pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, TypesInfo: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}}
		if pass.Pkg, err = new(types.Config).Check("p", fset, pass.Files, pass.TypesInfo); err != nil {
			b.Fatal(err)
		}
		pass.ResultOf = map[*analysis.Analyzer]any{survey.Analyzer: survey.New(fset, pass.Files, pass.Pkg, nil)}
		b.Run(fmt.Sprint(statements), func(b *testing.B) {
			for b.Loop() {
				result, _ := run(pass)
				result.(*Paths).At(file.End() - 1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*statements), "ns/statement")
		})
	}
}
