package boxing

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// remedy returns the first way out that is possible here. Often there is none: the interface is
// part of a design that one site cannot change.
func (g *group) remedy() finding.Remedy {
	text := g.invariant()
	if call, ok := g.owner.(*ast.CallExpr); ok && typed.Callee(g.TypesInfo, call) != nil {
		if remedy := g.library(call); remedy.Text != "" {
			return remedy
		}
		text = cmp.Or(text, g.parameter(call))
	}
	return finding.Conditional(cmp.Or(text, g.result()))
}

// invariant advises on a variable that its loop does not change.
func (g *group) invariant() string {
	node := g.sites[0].Source.Node
	loop, v := g.Paths.At(node.Pos()).Loop, g.Effects.Var(node.(ast.Expr))
	if len(g.sites) > 1 || loop == nil || v == nil {
		return ""
	}
	if is.Global(v) || v.Pos() > loop.Pos() || !g.Effects.Fixed(v) {
		return ""
	}
	return "convert it before the loop, if the loop usually gets here"
}

// parameter advises on the argument of a function of this package, by what that does with it.
func (g *group) parameter(call *ast.CallExpr) string {
	callee := typeutil.StaticCallee(g.TypesInfo, call)
	index := slices.Index(call.Args, g.sites[0].Source.Node.(ast.Expr))
	if callee == nil || index < 0 || g.Survey.Body(callee) == nil {
		return ""
	}
	params := callee.Origin().Signature().Params()
	uses := g.Effects.Uses(params.At(min(index, params.Len()-1)))
	always := func(use effects.Use) bool { return g.Paths.At(use.Ident.Node().Pos()).Always }
	// A parameter that is stored or passed on would only be boxed there instead.
	passedOn := func(use effects.Use) bool { return use.Ident.ParentEdgeKind() != edge.SelectorExpr_X }
	switch {
	case g.rule() == variadic:
		guarded := callee.Signature().Results() == nil && !slices.ContainsFunc(uses, always)
		if guarded && g.Paths.At(call.Pos()).Unconditional() {
			return "make the call only when " + callee.Name() + " would use them, if that is rare and it does nothing else"
		}
	case len(g.sites) == 1 && unexportedFunc(callee) && !slices.ContainsFunc(uses, passedOn):
		return "let " + callee.Name() + " take " + g.concrete() + ", if no caller passes another type"
	}
	return ""
}

// result advises on a function whose only result always has one type.
func (g *group) result() string {
	fn := g.function.Object
	if g.rule() != result || !unexportedFunc(fn) || fn.Signature().Results().Len() != 1 {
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

// unexportedFunc reports whether no other package and no interface can fix the signature of fn.
func unexportedFunc(fn *types.Func) bool {
	return fn != nil && !fn.Exported() && fn.Signature().Recv() == nil
}

func (g *group) concrete() string { return g.Model.TypeName(g.sites[0].Source.Type) }
