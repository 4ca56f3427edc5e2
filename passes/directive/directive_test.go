package directive_test

import (
	"go/ast"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/passes/directive"
)

var (
	costly = finding.Declare("sample/costly", "a call of costly")
	_      = finding.Declare("sample/other", "never found")
	_      = finding.Declare("absent/rule", "a rule of a check that does not run")
)

// sample records a cost that only -hot=all shows at each call of costly, and at each call of
// benchmarked if the package's benchmark is there.
func sample(p *check.Pass) {
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		id, _ := c.Node().(*ast.CallExpr).Fun.(*ast.Ident)
		if id != nil && (id.Name == "costly" || id.Name == "benchmarked" && p.Pkg.Scope().Lookup("benchmark") != nil) {
			p.Record(check.Cost{Rule: costly, Node: id, What: "costs"})
		}
	}
}

func Test(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), directive.New(check.New("sample", "find samples", sample)), "a")
}
