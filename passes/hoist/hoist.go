// Package hoist defines the hoist check. See doc.md.
package hoist

import (
	_ "embed"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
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

	ruleConstant  = finding.Declare("hoist/constant", "a value is computed again and again from operands that never change")
	ruleBytes     = finding.Declare("hoist/bytes", "constant bytes are copied to the heap to be written")
	ruleError     = finding.Declare("hoist/error", "an error with a constant text is allocated again and again")
	ruleInvariant = finding.Declare("hoist/invariant", "a loop computes the same value on every iteration")
	ruleRepeated  = finding.Declare("hoist/repeated", "a function computes a value that it has computed already")
)

type checker struct {
	*check.Pass
	src *rewrite.Source

	claimed map[claim]bool // names that fixes have moved before a loop
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), claimed: map[claim]bool{}}
	for function := range p.Nodes((*ast.FuncDecl)(nil)) {
		var computations []inspector.Cursor
		reported := token.NoPos // the end of a computation, which stands for those inside it
		for at := range function.Preorder(kinds...) {
			c.built(at)
			switch {
			case at.Node().Pos() < reported, c.constantBytes(at), !c.isComputation(at):
			case c.unchanged(at):
				reported = at.Node().End()
			default:
				computations = append(computations, at)
			}
		}
		c.repeated(computations)
	}
}

var kinds = []ast.Node{(*ast.CallExpr)(nil), (*ast.CompositeLit)(nil), (*ast.BinaryExpr)(nil)}

// built reports the literals and the calls that are known to be costly.
func (c *checker) built(at inspector.Cursor) {
	switch e := at.Node().(type) {
	case *ast.CompositeLit:
		c.table(at)
	case *ast.CallExpr:
		if fn := typed.Callee(c.TypesInfo, e); fn != nil && fn.Pkg() != nil {
			c.compiled(at, fn)
			c.compressor(at, fn)
			c.buffered(at, fn)
			c.constructed(at, fn)
			c.constantError(e, fn)
		} else if c.Effects.Builtin(e) == "make" {
			c.buffer(at)
		}
	}
}

func (c *checker) isConstant(e ast.Expr) bool { return c.TypesInfo.Types[e].Value != nil }

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}
