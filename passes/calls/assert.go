package calls

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// typeAssertFix rewrites an assertion on the result of Value.Interface, or returns nil.
//
//	if v.CanInterface() {                   if v.CanInterface() {
//		m, ok := v.Interface().(Marshaler)      m, ok := reflect.TypeAssert[Marshaler](v)
//
// The two differ only in the words of their panics, which the test before them rules out.
func (s site) typeAssertFix() *analysis.SuggestedFix {
	assert, mayFail := s.assertion(s.at)
	if !mayFail || assert.Type == nil || !s.src.Allows(s.call.Pos(), "go1.25") {
		return nil
	}
	// The second result of an assertion suits any boolean type, and that of TypeAssert only bool.
	assign, ok := idiom.Assignment(s.at.Parent())
	if !ok || !is.Blank(assign.Lhs[1]) && !types.Identical(s.TypesInfo.TypeOf(assign.Lhs[1]), types.Typ[types.Bool]) {
		return nil
	}
	v := s.Effects.Var(s.receiver)
	if v == nil || !is.Struct(v.Type()) || !is.Named(v.Type(), "reflect", "Value") || !s.Effects.Private(v) || !s.isKnownReadable(v) {
		return nil
	}
	fix := s.src.Fix(s.at, "Use reflect.TypeAssert")
	fix.Replace(assert, fix.Qualified("reflect", "TypeAssert")+"["+s.src.Text(assert.Type)+"]("+v.Name()+")")
	return fix.Build()
}

// isKnownReadable reports whether the call is in the body of an if statement that has found that
// v.CanInterface(), and v is not assigned on the way there.
func (s site) isKnownReadable(v *types.Var) bool {
	for c := s.at; !is.A[*ast.FuncLit](c.Node()) && c.Parent().Node() != nil; c = c.Parent() {
		if c.ParentEdgeKind() != edge.IfStmt_Body || !s.impliesReadable(c.Parent().Node().(*ast.IfStmt).Cond, v) {
			continue
		}
		test := c.Parent().Node().(*ast.IfStmt).Cond.Pos()
		for _, use := range s.Effects.UsesIn(v, c.Node()) {
			if use.Access.Has(effects.Written) && s.Paths.ReachesAvoiding(use.Ident.Node().Pos(), s.call.Pos(), test) {
				return false
			}
		}
		return true
	}
	return false
}

func (s site) impliesReadable(condition ast.Expr, v *types.Var) bool {
	if both, ok := ast.Unparen(condition).(*ast.BinaryExpr); ok && both.Op == token.LAND {
		return s.impliesReadable(both.X, v) || s.impliesReadable(both.Y, v)
	}
	receiver, method := typed.Method(ast.Unparen(condition))
	return (method == "CanInterface" || method == "CanSet") && s.Effects.Var(receiver) == v
}
