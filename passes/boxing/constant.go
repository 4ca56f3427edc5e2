package boxing

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// global advises on a package-level variable that never changes. The compiler boxes a constant once:
//
//	var userKey = contextKey("user")  =>  const userKey = contextKey("user")
func (s sharing) global(v *types.Var, boxed token.Pos) advice {
	value, _ := s.Effects.Initializer(v)
	if !couldBeConstant(v) || s.TypesInfo.Types[value].Value == nil {
		return advice{Remedy: finding.Proven("convert "+v.Name()+" once, in a package-level variable of the interface type", finding.Obscure)}
	}
	def, _ := s.Effects.Def(v)
	spec, decl := def.Parent().Node().(*ast.ValueSpec), def.Parent().Parent().Node().(*ast.GenDecl)
	text := "declare " + v.Name() + " as a constant"
	if s.Effects.MentionedElsewhere(v) || s.folded.For(boxed).Has(s.Survey.Key(v)) {
		return advice{Remedy: finding.Conditional(text + ", if all its uses allow that")}
	}
	if s.Effects.ReachedByInitializer(v) {
		return advice{Remedy: finding.Conditional(text + ", if no other variable's initializer has to wait for it")}
	}
	fix := s.source.Fix(def, "Declare "+v.Name()+" as a constant")
	fix.DependsOn(spec)
	fix.ReplaceRange(decl.Pos(), decl.Pos()+token.Pos(len("var")), "const")
	if len(decl.Specs) > 1 || len(spec.Names) > 1 {
		fix.Refuse()
	}
	if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, isDirective) {
		fix.Refuse() // go:linkname wants a variable
	}
	if text, _ := typed.String(s.TypesInfo, value); strings.ContainsAny(text, "%\n") {
		fix.Refuse() // go vet objects to such a constant in a call of Println
	}
	return advice{finding.Proven(text, finding.AsClear), fix.Build()}
}

func isDirective(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:") }

// couldBeConstant leaves out the predeclared types: the linker may set a string, and an untyped
// constant could come to mean another type.
func couldBeConstant(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	if !ok || v.Exported() {
		return false
	}
	return is.A[*types.Named](types.Unalias(v.Type())) && is.Basic(v.Type(), types.IsConstType)
}

// noteFolding notes the package-level variables with a use that might not suit a constant.
func (s sharing) noteFolding(note survey.Noter) {
	candidates := map[string]types.Object{}
	for _, name := range s.Pkg.Scope().Names() {
		if obj := s.Pkg.Scope().Lookup(name); couldBeConstant(obj) {
			candidates[name] = obj
		}
	}
	if len(candidates) == 0 {
		return
	}
	for use := range s.Survey.Nodes(s.Inspector.Root(), (*ast.Ident)(nil)) {
		name := use.Node().(*ast.Ident)
		if obj := candidates[name.Name]; obj != nil && s.TypesInfo.Uses[name] == obj && s.mayFold(use) {
			note(name.Pos(), s.Survey.Key(obj), "")
		}
	}
}

// mayFold reports whether a use would become part of a constant expression, a case or a key, which
// the compiler checks more strictly.
func (s sharing) mayFold(use inspector.Cursor) bool {
	switch use.ParentEdgeKind() {
	case edge.CallExpr_Args:
		fun := s.TypesInfo.Types[use.Parent().Node().(*ast.CallExpr).Fun]
		return fun.IsType() || fun.IsBuiltin()
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		comparison := use.Parent().Node().(*ast.BinaryExpr)
		return !types.IsInterface(s.TypesInfo.TypeOf(comparison.X)) && !types.IsInterface(s.TypesInfo.TypeOf(comparison.Y))
	case edge.AssignStmt_Rhs:
		return !is.PlainAssignment(use.Parent().Node().(*ast.AssignStmt))
	case edge.ReturnStmt_Results, edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SelectorExpr_X:
		return false
	}
	return true
}
