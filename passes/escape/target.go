package escape

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An asTarget is a variable that escapes only because errors.As is given its address.
type asTarget struct {
	*finder
	v         *types.Var
	def, call inspector.Cursor
}

var errorType = typed.Error.Underlying().(*types.Interface)

// errorTarget advises on a variable that errors.As fills.
func (f *finder) errorTarget(v *types.Var) advice {
	exposing := slices.DeleteFunc(slices.Clone(f.Effects.Uses(v)), func(use effects.Use) bool { return !f.exposes(use) })
	def, declared := f.Effects.Def(v)
	if !declared || len(exposing) != 1 || !exposing[0].Whole() {
		return advice{}
	}
	t := asTarget{f, v, def, exposing[0].Part.Parent().Parent()}
	switch {
	case typed.CalleeIn(f.TypesInfo, t.call.Node(), "errors") != "As", is.Postponed(t.call):
		return advice{}
	case f.Paths.At(t.call.Node().Pos()).Within != f.Paths.At(v.Pos()).Within:
		return advice{} // each call would allocate, where now they share the variable
	case types.Implements(v.Type(), errorType):
		if fix := t.asType(); fix != nil {
			return advice{finding.Proven("use errors.AsType["+f.Model.TypeName(v.Type())+"]", finding.AsClear), fix}
		}
	case !is.Interface(v.Type()):
		return advice{} // errors.As panics
	}
	return proven("let a helper test for nil and for that type, and only then call errors.As on a copy", finding.Obscure, t.helper())
}

// asType rewrites
//
//	var e *Error
//	if errors.As(err, &e) {      =>  if e, ok := errors.AsType[*Error](err); ok {
func (t asTarget) asType() *analysis.SuggestedFix {
	decl, typ, ok := zeroDeclaration(t.def)
	if !ok || t.source.Commented(decl) || t.call.ParentEdgeKind() != edge.IfStmt_Cond {
		return nil
	}
	stmt, call := t.call.Parent().Node().(*ast.IfStmt), t.call.Node().(*ast.CallExpr)
	reads := t.Effects.UsesIn(t.v, stmt.Body)
	if stmt.Init != nil || len(reads)+1 < len(t.Effects.Uses(t.v)) {
		return nil
	}
	fix := t.source.Fix(t.call, "Use errors.AsType")
	fix.Require("go1.26")
	fix.Redeclare(t.v.Name())
	name, found := "_", fix.Fresh("ok", "found")
	if slices.ContainsFunc(reads, effects.Use.Counts) {
		name = t.v.Name()
	} else if len(reads) > 0 {
		return nil // it would be declared and not used
	}
	fix.DeleteParagraph(decl)
	fix.ReplaceRange(call.Pos(), call.Args[0].Pos(), name+", "+found+" := "+fix.Qualified("errors", "AsType")+"["+t.respell(fix, typ)+"](")
	fix.ReplaceRange(call.Args[0].End(), call.End(), "); "+found)
	return fix.Build()
}

// helper replaces errors.As by a function that takes the same steps, and hands on only a copy.
func (t asTarget) helper() *analysis.SuggestedFix {
	spec, ok := t.def.Parent().Node().(*ast.ValueSpec)
	if !ok || spec.Type == nil {
		return nil
	}
	for n := range ast.Preorder(spec.Type) {
		if id, ok := n.(*ast.Ident); ok && slices.Contains([]string{"err", "target"}, id.Name) {
			return nil // a parameter of the helper would hide it
		}
	}
	fix := t.source.Fix(t.call, "Call errors.As on a copy")
	name := "asError"
	if named := typed.Name(t.v.Type()); named != nil && named.Exported() {
		name = "as" + named.Name()
	}
	name = fix.FreshGlobal(name)
	fix.Declare(fmt.Sprintf(helperText, name, t.source.Text(spec.Type), fix.Qualified("errors", "As"), fix.Builtin("error"), fix.Builtin("bool")), spec.Type)
	fix.Replace(t.call.Node().(*ast.CallExpr).Fun, name)
	return fix.Build()
}

const helperText = `// %[1]s is errors.As, but allocates only for an error that it has to unwrap.
func %[1]s(err %[4]s, target *%[2]s) %[5]s {
	if err == nil {
		return false
	}
	found, ok := err.(%[2]s)
	if !ok {
		onHeap := *target
		ok = %[3]s(err, &onHeap)
		found = onHeap
	}
	*target = found
	return ok
}`
