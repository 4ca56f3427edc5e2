package boxing

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// parameter advises on the argument of a function of this package, by what that does with it.
func (g *group) parameter() string {
	call, ok := g.owner.(*ast.CallExpr)
	if !ok {
		return ""
	}
	callee := typeutil.StaticCallee(g.TypesInfo, call)
	index := slices.Index(call.Args, g.sites[0].Source.Node.(ast.Expr))
	if callee == nil || index < 0 || g.Survey.Body(callee) == nil {
		return ""
	}
	params := callee.Origin().Signature().Params()
	uses := g.Effects.UsesIn(params.At(min(index, params.Len()-1)), g.Survey.Body(callee))
	always := func(use effects.Use) bool { return g.Paths.At(use.Ident.Node().Pos()).Always }
	// A parameter that is stored or passed on would only be boxed there instead.
	passedOn := func(use effects.Use) bool { return use.Ident.ParentEdgeKind() != edge.SelectorExpr_X }
	switch {
	case g.rule() == variadic:
		guarded := callee.Signature().Results() == nil && !slices.ContainsFunc(uses, always)
		if guarded && g.Paths.At(call.Pos()).Unconditional() {
			return "make the call only when " + callee.Name() + " would use them, if that is rare and it does nothing else"
		}
	case len(g.sites) == 1 && is.UnexportedFunc(callee) && !slices.ContainsFunc(uses, passedOn):
		return "let " + callee.Name() + " take " + g.concrete() + ", if no caller passes another type"
	}
	return ""
}

// result advises on a function whose only result always has one type.
func (g *group) result() string {
	fn := g.function.Object
	if g.rule() != result || !is.UnexportedFunc(fn) || fn.Signature().Results().Len() != 1 {
		return ""
	}
	decl, _ := g.Effects.Decl(fn)
	for c := range decl.Preorder((*ast.ReturnStmt)(nil), (*ast.FuncLit)(nil)) {
		stmt, ok := c.Node().(*ast.ReturnStmt)
		if !ok || len(stmt.Results) == 0 || !types.Identical(g.TypesInfo.TypeOf(stmt.Results[0]), g.sites[0].Source.Type) {
			return ""
		}
		if stmt.Pos() < g.owner.Pos() {
			return "" // the first return has the advice
		}
	}
	return "let " + fn.Name() + " return " + g.concrete() + ", if nothing needs it to return an interface"
}

func (g *group) concrete() string { return g.Model.TypeName(g.sites[0].Source.Type) }
