package escape

import (
	"go/ast"
	"slices"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// exposes reports whether a pointer to the variable can outlast a use.
func (f *finder) exposes(use effects.Use) bool {
	if use.Access.Has(effects.Captured) || !use.Access.Has(effects.Addressed) {
		return use.Access.Has(effects.Captured)
	}
	operand := use.Part.Parent()
	call, ok := operand.Parent().Node().(*ast.CallExpr)
	if !ok || is.Postponed(operand.Parent()) {
		return true
	}
	callee, index := typed.Callee(f.TypesInfo, call), slices.Index(call.Args, operand.Node().(ast.Expr))
	if callee == nil {
		return !slices.Contains([]string{"copy", "len", "clear"}, f.Effects.Builtin(call))
	}
	if callee.Signature().Variadic() && index >= 0 {
		return true
	}
	if _, sameInEveryBuild := f.Effects.Decl(callee); !sameInEveryBuild && f.Model.Editable(callee) {
		return true
	}
	if _, method := typed.MethodOf(f.TypesInfo, call); method {
		index++
	}
	return f.Model.Retains(callee, index) != model.No
}

// passesToIO reports whether a use gives a slice of an array to a reader or a writer, which must
// not retain it.
func (f *finder) passesToIO(use effects.Use) bool {
	call := use.Part.Parent().Parent()
	callee := typed.Callee(f.TypesInfo, call.Node())
	if callee == nil || use.Access.Has(effects.Captured) || is.Postponed(call) {
		return false
	}
	switch callee.FullName() {
	case "io.ReadFull", "io.ReadAtLeast", "(io.Reader).Read", "(io.Writer).Write", "(io.ReaderAt).ReadAt", "(io.WriterAt).WriteAt",
		"(*bufio.Writer).Write", "(*bufio.Reader).Read", "(net.Conn).Read", "(net.Conn).Write":
		return true
	}
	return false
}
