// Package hoist defines the hoist check. See doc.md.
package hoist

import (
	_ "embed"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the hoist check.
var Analyzer = check.New("hoist", doc, run)

var (
	ruleRegexp   = finding.Declare("hoist/regexp", "the same regular expression is compiled again and again")
	ruleReplacer = finding.Declare("hoist/replacer", "the same strings.Replacer is built again and again")
	ruleTemplate = finding.Declare("hoist/template", "the same template is parsed again and again")
	ruleTable    = finding.Declare("hoist/table", "a map, slice or array of constants is built again and again")
	ruleBuffer   = finding.Declare("hoist/buffer", "a large temporary buffer is allocated again and again")
)

type checker struct {
	*check.Pass
	src *rewrite.Source

	claimed map[claim]bool // names that fixes have moved before a loop
	users   *survey.Table  // see noteUsers
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), claimed: map[claim]bool{}}
	c.users = p.Survey.Table("hoist.users", c.noteUsers)
	for function := range p.Nodes((*ast.FuncDecl)(nil)) {
		for e := range function.Preorder((*ast.CallExpr)(nil), (*ast.CompositeLit)(nil)) {
			c.expression(e)
		}
	}
}

func (c *checker) expression(at inspector.Cursor) {
	switch e := at.Node().(type) {
	case *ast.CompositeLit:
		c.table(at)
	case *ast.CallExpr:
		if fn := typed.Callee(c.TypesInfo, e); fn != nil && fn.Pkg() != nil {
			c.compiled(at, fn)
			c.compressor(at, fn)
		} else if c.Effects.Builtin(e) == "make" {
			c.buffer(at)
		}
	}
}

func (c *checker) isConstant(e ast.Expr) bool { return c.TypesInfo.Types[e].Value != nil }

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}
