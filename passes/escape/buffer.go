package escape

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// hoistBuffer declares a scratch array before its loop and clears it for each iteration:
//
//	for ... {                    var buf [8]byte
//		var buf [8]byte      =>  for ... {
//		w.Write(buf[:])              clear(buf[:])
//	}                                w.Write(buf[:])
//
// No iteration sees another's contents if no pointer to the array survives a call. The model proves
// that for known callees, and package io demands it of readers and writers.
func (f *finder) hoistBuffer(v *types.Var, node ast.Node) *analysis.SuggestedFix {
	def, ok := f.Effects.Def(v)
	array, isArray := v.Type().Underlying().(*types.Array)
	if !ok || !isArray || !is.Kind(typed.Core(array.Elem()), types.Uint8) || f.Effects.HasGoto(def) || f.hoisted[v.Name()] {
		return nil
	}
	spec, ok := def.Parent().Node().(*ast.ValueSpec)
	if !ok || len(spec.Names) > 1 || len(spec.Values) > 0 || len(def.Parent().Parent().Node().(*ast.GenDecl).Specs) > 1 {
		return nil
	}
	for _, use := range f.Effects.Uses(v) {
		if use.Access.Has(effects.Captured) || use.Access.Has(effects.Addressed) && !f.dropsAddress(use) && !f.passedToIO(use) {
			return nil
		}
	}
	for loop := range effects.Loops(def) {
		if loop.Node() != node || !f.canDeclareBefore(node, v, spec.Type) {
			break
		}
		decl := def.Parent().Parent().Parent()
		fix := f.source.Fix(decl, "Declare "+v.Name()+" before the loop")
		fix.InsertBefore(loop, "var "+v.Name()+" "+f.source.Text(spec.Type))
		if f.source.Allows(spec.Pos(), "go1.21") {
			fix.Replace(decl.Node(), fix.Builtin("clear")+"("+v.Name()+"[:])")
		} else {
			fix.Replace(decl.Node(), v.Name()+" = "+f.source.Text(spec.Type)+"{}")
		}
		f.hoisted[v.Name()] = true
		return fix.Build()
	}
	return nil
}

// canDeclareBefore reports whether the declaration of v means the same before a loop, and hides nothing.
func (f *finder) canDeclareBefore(loop ast.Node, v *types.Var, typ ast.Expr) bool {
	if _, other := v.Parent().Parent().LookupParent(v.Name(), 0); other != nil {
		return false
	}
	for n := range ast.Preorder(typ) {
		if name, ok := n.(*ast.Ident); ok && loop.Pos() <= f.TypesInfo.Uses[name].Pos() && f.TypesInfo.Uses[name].Pos() < loop.End() {
			return false
		}
	}
	return true
}

// passedToIO reports whether a use passes the array to a reader or a writer, which must not retain it.
func (f *finder) passedToIO(use effects.Use) bool {
	_, callee, _ := f.passedTo(use)
	if callee == nil {
		return false
	}
	switch callee.FullName() {
	case "io.ReadFull", "io.ReadAtLeast", "(io.Reader).Read", "(io.Writer).Write", "(io.ReaderAt).ReadAt", "(io.WriterAt).WriteAt",
		"(*bufio.Writer).Write", "(*bufio.Reader).Read", "(net.Conn).Read", "(net.Conn).Write":
		return true
	}
	return false
}
