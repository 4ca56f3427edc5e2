// Package eager defines the eager check. See doc.md.
package eager

import (
	_ "embed"
	"go/ast"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the eager check.
var Analyzer = check.New("eager", doc, run)

var (
	ruleFailure  = finding.Declare("eager/failure", "a value is built on the normal path and used only on failure")
	ruleBranch   = finding.Declare("eager/branch", "a value is built before a branch or a return that may leave it unused")
	ruleReplaced = finding.Declare("eager/replaced", "a value is built and then replaced unread")
	ruleLength   = finding.Declare("eager/length", "a string is built only for its length")
	ruleBytes    = finding.Declare("eager/bytes", "a function copies a string to bytes that its caller copies back")
	ruleTimer    = finding.Declare("eager/timer", "a timer is made for a select that may not have to wait")
)

type checker struct {
	*check.Pass
	src *rewrite.Source
}

func run(p *check.Pass) {
	c := &checker{p, rewrite.New(p.Pass)}
	for at := range p.Nodes((*ast.AssignStmt)(nil), (*ast.DeclStmt)(nil), (*ast.CallExpr)(nil), (*ast.SelectStmt)(nil)) {
		switch n := at.Node().(type) {
		case *ast.CallExpr:
			c.length(at, n)
			c.arguments(n)
			c.bytes(n)
		case *ast.SelectStmt:
			c.timer(n)
		default:
			if d, ok := c.declaration(at); ok && !c.replaced(d) {
				c.sink(d)
			}
		}
	}
}
