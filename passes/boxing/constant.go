package boxing

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// global advises on a package-level variable that never changes. The compiler boxes a constant once:
//
//	var userKey = contextKey("user")  =>  const userKey = contextKey("user")
func (s sharing) global(b box) advice {
	v, boxed := b.v, b.operand.Pos()
	value, _ := s.Effects.Initializer(v)
	if !couldBeConstant(v) || s.TypesInfo.Types[value].Value == nil {
		return s.boxOnce(b)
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

// boxOnce gives a package-level variable a box that serves all its conversions in the file:
//
//	return zero                       =>  var zeroAsValue Value = zero
//	                                      return zeroAsValue
func (s sharing) boxOnce(b box) advice {
	remedy := finding.Proven("convert "+b.v.Name()+" once, in a package-level variable of the interface type", finding.Obscure)
	def, isOwn := s.Effects.Def(b.v)
	at, _ := s.Inspector.Root().FindNode(b.operand)
	if kind, i := at.ParentEdge(); kind == edge.ReturnStmt_Results {
		b.as = s.signatureAround(at).Results().At(i).Type()
	}
	kind, isSpelled := s.interfaceName(b.as)
	size, _ := s.Model.Sizeof(b.v.Type())
	if fn := b.group.function.Object; !isOwn || !isSpelled || size > largestShared || fn == nil || s.Effects.ReachedByInitializer(fn) {
		return advice{Remedy: remedy}
	}
	fix := s.source.Fix(at, "Convert "+b.v.Name()+" once")
	if doc := def.Parent().Parent().Node().(*ast.GenDecl).Doc; doc != nil && slices.ContainsFunc(doc.List, isDirective) {
		fix.Refuse() // with go:linkname, another package may change it
	}
	if s.mayDevirtualize(b, at) {
		return advice{Remedy: finding.Conditional(remedy.Text + ", unless the compiler sees which type a call of its methods is on")}
	}
	fix.DependsOn(b.group.owner)
	fix.Replace(b.operand, fix.Helper(b.v.Name()+"As"+kind, func() string {
		return "var %[1]s " + fix.Type(b.as) + " = " + b.v.Name()
	}))
	return advice{remedy, fix.Build()}
}

// mayDevirtualize reports whether the compiler may follow the box at to a call of a method, whose arguments
// can then stay on the stack. It does not know the type in a package-level interface. It follows an empty
// one too, through a type assertion.
func (s sharing) mayDevirtualize(b box, at inspector.Cursor) bool {
	switch kind, i := at.ParentEdge(); kind {
	case edge.ReturnStmt_Results:
		function, _ := effects.Func(at)
		return is.A[*ast.FuncLit](function.Node()) || s.Model.Inlinable(b.group.function.Object)
	case edge.AssignStmt_Rhs:
		return is.Local(s.Effects.Var(at.Parent().Node().(*ast.AssignStmt).Lhs[i]))
	case edge.CallExpr_Args:
		callee := typed.Callee(s.TypesInfo, at.Parent().Node())
		return callee == nil || s.Model.Inlinable(callee)
	}
	return true
}

func (s sharing) signatureAround(at inspector.Cursor) *types.Signature {
	function, _ := effects.Func(at)
	if decl, ok := function.Node().(*ast.FuncDecl); ok {
		return s.TypesInfo.TypeOf(decl.Name).(*types.Signature)
	}
	return s.TypesInfo.TypeOf(function.Node().(*ast.FuncLit)).(*types.Signature)
}

// largestShared bounds the memory that a box takes even if no one uses it.
const largestShared = 256

// interfaceName returns a word that tells t, which may be nil, from the other interfaces that a
// package-level declaration can name.
func (s sharing) interfaceName(t types.Type) (string, bool) {
	if alias, ok := t.(*types.Alias); ok && alias.Obj().Pkg() != nil && !is.Global(alias.Obj()) {
		return "", false
	}
	switch t := types.Unalias(t).(type) {
	case *types.Interface:
		return "Any", t.Empty()
	case *types.Named:
		name := t.Obj()
		if name.Pkg() == nil {
			return "Error", true
		}
		return strings.ReplaceAll(s.Model.TypeName(t), ".", "_"), is.Interface(t) && is.Global(name) && t.TypeArgs() == nil
	}
	return "", false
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
