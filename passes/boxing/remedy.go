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
	return finding.Conditional(cmp.Or(text, g.result(), g.destination()))
}

// invariant advises on a variable that its loop does not change.
func (g *group) invariant() string {
	node := g.sites[0].Source.Node
	loop, v := g.Paths.At(node.Pos()).Loop, g.Effects.Var(node.(ast.Expr))
	if len(g.sites) > 1 || loop == nil || v == nil {
		return ""
	}
	if v.Pos() > loop.Pos() && !is.Global(v) || !g.Effects.Fixed(v) {
		return ""
	}
	return "convert it before the loop, if the loop usually gets here"
}

// parameter advises on the argument of a function of this package, by what that does with it.
func (g *group) parameter(call *ast.CallExpr) string {
	callee := typeutil.StaticCallee(g.TypesInfo, call)
	index := slices.Index(call.Args, g.sites[0].Source.Node.(ast.Expr))
	if callee == nil || index < 0 || !types.Identical(g.TypesInfo.TypeOf(call.Fun), callee.Signature()) {
		return ""
	}
	params := callee.Signature().Params()
	uses := g.Effects.Uses(params.At(min(index, params.Len()-1)))
	switch {
	case len(uses) == 0:
		return ""
	case g.rule() == variadic && g.Paths.At(call.Pos()).Unconditional():
		if !slices.ContainsFunc(uses, func(use effects.Use) bool { return g.Paths.At(use.Ident.Node().Pos()).Always }) {
			return "make the call only when " + callee.Name() + " would use them, if that is rare and it does nothing else"
		}
	case len(g.sites) == 1 && g.canChange(callee):
		// A parameter that is stored or passed on would only be boxed there instead.
		if !slices.ContainsFunc(uses, func(use effects.Use) bool { return use.Ident.ParentEdgeKind() != edge.SelectorExpr_X }) {
			return "let " + callee.Name() + " take " + g.concrete() + ", if no caller passes another type"
		}
	}
	return ""
}

// result advises on a function whose only result always has one type.
func (g *group) result() string {
	fn := g.function.Object
	if g.rule() != result || !g.canChange(fn) || fn.Signature().Results().Len() != 1 {
		return ""
	}
	if g.Paths.At(g.owner.Pos()).Within != nil || !g.hasOneType(fn, g.returned) {
		return ""
	}
	return "let " + fn.Name() + " return " + g.concrete() + ", if its callers do not need an interface"
}

// destination advises on a variable or a field that the package fills with values of one type.
func (g *group) destination() string {
	var target ast.Expr
	if stmt, ok := g.owner.(*ast.AssignStmt); ok && len(stmt.Lhs) == 1 {
		target = stmt.Lhs[0]
	} else if call, ok := g.owner.(*ast.CallExpr); ok && g.Effects.Builtin(call) == "append" {
		target = call.Args[0]
	}
	if element, ok := target.(*ast.IndexExpr); ok {
		target = element.X
	}
	v, ok := typed.Object(g.TypesInfo, target).(*types.Var)
	if !ok || v.Exported() {
		return ""
	}
	// A local variable is on the heap because it is handed on, and the receiver wants an interface.
	if !v.IsField() && !is.Global(v) || !g.hasOneType(v, g.stored) {
		return ""
	}
	return "declare " + v.Name() + " to hold " + g.concrete() + ", if nothing needs its values as interfaces"
}

// canChange reports whether only calls in this package depend on the signature of fn.
func (g *group) canChange(fn *types.Func) bool {
	return fn != nil && !fn.Exported() && fn.Signature().Recv() == nil && g.Effects.OnlyCalled(fn)
}

func (g *group) concrete() string { return g.Model.TypeName(g.sites[0].Source.Type) }

// hasOneType reports whether all the values that obj gets have the type that the group boxes.
func (g *group) hasOneType(obj types.Object, values func(types.Object) []ast.Expr) bool {
	sole, known := g.soleTypes[obj]
	if !known {
		all := values(obj)
		differs := func(e ast.Expr) bool { return !types.Identical(g.TypesInfo.TypeOf(e), g.TypesInfo.TypeOf(all[0])) }
		if len(all) > 0 && !slices.ContainsFunc(all, differs) {
			sole = g.TypesInfo.TypeOf(all[0])
		}
		g.soleTypes[obj] = sole
	}
	return types.Identical(sole, g.sites[0].Source.Type) && !is.Generic(sole)
}

// returned lists the operands of the return statements in a function.
func (g *group) returned(fn types.Object) (values []ast.Expr) {
	decl, _ := g.Effects.Decl(fn.(*types.Func))
	for c := range decl.Preorder((*ast.ReturnStmt)(nil)) {
		if inner, _ := effects.Func(c); inner == decl {
			values = append(values, c.Node().(*ast.ReturnStmt).Results...)
		}
	}
	return values
}

// stored lists what the package assigns or appends to a variable or its elements.
func (g *group) stored(v types.Object) (values []ast.Expr) {
	for _, use := range g.Effects.Uses(v) {
		target := use.Part
		if target.ParentEdgeKind() == edge.IndexExpr_X {
			target = target.Parent()
		}
		_, i := target.ParentEdge()
		holdsValue := types.IsInterface(g.TypesInfo.TypeOf(target.Node().(ast.Expr)))
		switch parent := target.Parent().Node().(type) {
		case *ast.CallExpr:
			if i == 0 && g.Effects.Builtin(parent) == "append" {
				values = append(values, parent.Args[1:]...)
			}
		case *ast.KeyValueExpr:
			if holdsValue {
				values = append(values, parent.Value)
			}
		case *ast.AssignStmt:
			if holdsValue && target.ParentEdgeKind() == edge.AssignStmt_Lhs {
				values = append(values, parent.Rhs[min(i, len(parent.Rhs)-1)])
			}
		}
	}
	return values
}
