// Package hoist defines the hoist check. See doc.md.
package hoist

import (
	_ "embed"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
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

	claimed map[claim]bool        // names that fixes have declared
	early   map[types.Object]bool // see runsEarly; built on first use
}

type claim struct {
	scope *types.Scope
	name  string
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), claimed: map[claim]bool{}}
	for function := range p.Nodes((*ast.FuncDecl)(nil)) {
		for e := range function.Preorder((*ast.CallExpr)(nil), (*ast.CompositeLit)(nil)) {
			if is.A[*ast.CompositeLit](e.Node()) {
				c.table(e)
			} else {
				c.compiled(e)
				c.buffer(e)
			}
		}
	}
}

// A binding says where the value of an expression goes.
type binding struct {
	uses     []inspector.Cursor // the expression itself, or else the mentions of variable
	variable *types.Var
	decl     inspector.Cursor // the statement that declares variable
	captured bool
}

// bind fails if e initializes a variable that is assigned again or whose address matters.
func (c *checker) bind(e inspector.Cursor) (binding, bool) {
	var b binding
	var name ast.Expr
	switch kind, i := e.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		name, b.decl = e.Parent().Node().(*ast.AssignStmt).Lhs[i], e.Parent()
	case edge.ValueSpec_Values:
		name, b.decl = e.Parent().Node().(*ast.ValueSpec).Names[i], e.Parent().Parent().Parent()
	default:
		return binding{uses: []inspector.Cursor{e}}, true
	}
	id, _ := name.(*ast.Ident)
	b.variable, _ = c.TypesInfo.Defs[id].(*types.Var)
	if b.variable == nil {
		return b, false
	}
	uses := c.Effects.Uses(b.variable)
	for _, use := range uses {
		b.uses = append(b.uses, use.Ident)
	}
	b.captured = c.Effects.Access(b.variable).Has(effects.Captured)
	return b, len(uses) > 0 && !slices.ContainsFunc(uses, func(use effects.Use) bool { return !c.Effects.OnlyReads(use) })
}

// alone reports whether the declaration of b declares nothing else and names no type.
func (b binding) alone() bool {
	switch decl := b.decl.Node().(type) {
	case *ast.AssignStmt:
		return len(decl.Lhs) == 1
	case *ast.DeclStmt:
		specs := decl.Decl.(*ast.GenDecl).Specs
		return len(specs) == 1 && len(specs[0].(*ast.ValueSpec).Names) == 1 && specs[0].(*ast.ValueSpec).Type == nil
	}
	return false
}

// all reports whether every use of b satisfies test.
func (b binding) all(test func(inspector.Cursor) bool) bool {
	return !slices.ContainsFunc(b.uses, func(use inspector.Cursor) bool { return !test(use) })
}

// methodCalled returns the name of the method that is called on the value at c, or "".
func methodCalled(c inspector.Cursor) string {
	if c.ParentEdgeKind() != edge.SelectorExpr_X || c.Parent().ParentEdgeKind() != edge.CallExpr_Fun {
		return ""
	}
	return c.Parent().Node().(*ast.SelectorExpr).Sel.Name
}

func (c *checker) isConstant(e ast.Expr) bool { return c.TypesInfo.Types[e].Value != nil }

// invariant reports whether args are the same on every turn of the innermost loop around at.
func (c *checker) invariant(at inspector.Cursor, args []ast.Expr) bool {
	loop := c.Paths.At(at.Node().Pos()).Loop
	if !is.A[ast.Stmt](loop) || effects.TooLong(loop.Pos(), loop.End()) {
		return false
	}
	return !slices.ContainsFunc(args, func(arg ast.Expr) bool {
		return !c.isConstant(arg) && (!c.Effects.Pure(arg) || !c.Effects.KnownAt(arg, loop.Pos()) || c.Effects.MayChange(loop, arg) ||
			len(c.Effects.Writers(loop, c.Effects.Elements(arg))) > 0)
	})
}
