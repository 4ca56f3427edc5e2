package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// hoistBuffer lets all iterations share a scratch array, which each finds cleared:
//
//	for {                        var buf [8]byte
//		var buf [8]byte      =>  for {
//		r.Read(buf[:])               buf = [8]byte{}
//	}                                r.Read(buf[:])
//
// No iteration sees another's contents if no pointer to the array survives a call. The model proves
// that for known callees, and package io demands it of readers and writers. Unless the declaration
// is sure to run, the first iteration that needs the array allocates it.
func (f *finder) hoistBuffer(v *types.Var) *analysis.SuggestedFix {
	def, ok := f.Effects.Def(v)
	if !ok || !f.isScratchArray(v) {
		return nil
	}
	spec, ok := def.Parent().Node().(*ast.ValueSpec)
	loops := slices.Collect(effects.Loops(def))
	if !ok || len(loops) == 0 {
		return nil
	}
	decl, loop := def.Parent().Parent().Parent(), loops[len(loops)-1]
	_, outer := v.Parent().Parent().LookupParent(v.Name(), token.NoPos)
	switch {
	case len(spec.Names) > 1, len(spec.Values) > 0, len(def.Parent().Parent().Node().(*ast.GenDecl).Specs) > 1:
		return nil // the statement does more
	case outer != nil, f.hoisted[v.Name()]:
		return nil // the name is taken before the loop
	case !f.Effects.KnownAt(spec.Type, loop.Node().Pos()):
		return nil
	}
	f.hoisted[v.Name()] = true
	name, array := v.Name(), f.source.Text(spec.Type)
	fix := f.source.Fix(decl, "Declare "+name+" before the loop")
	if f.startsWith(loop, decl) {
		fix.InsertBefore(loop, "var "+name+" "+array)
		fix.ReplaceStmt(decl, name+" = "+array+"{}")
	} else {
		fix.InsertBefore(loop, "var "+name+" *"+array)
		fix.ReplaceStmt(decl, "if "+name+" == "+fix.Builtin("nil")+" {\n\t"+name+" = "+fix.Builtin("new")+"("+array+")\n}", "*"+name+" = "+array+"{}")
	}
	return fix.Build()
}

// isScratchArray reports whether v is an array of bytes that is only indexed, or sliced for a call
// that does not keep it. A pointer to it would be written alike.
func (f *finder) isScratchArray(v *types.Var) bool {
	array, ok := v.Type().Underlying().(*types.Array)
	return ok && is.Kind(array.Elem(), types.Uint8) && !slices.ContainsFunc(f.Effects.Uses(v), func(use effects.Use) bool {
		kind := use.Ident.ParentEdgeKind()
		return kind != edge.IndexExpr_X && kind != edge.SliceExpr_X || f.exposes(use) && !f.passesToIO(use)
	})
}

// startsWith reports whether stmt is the first in a loop that runs at least once.
func (f *finder) startsWith(loop, stmt inspector.Cursor) bool {
	clause, _ := loop.Node().(*ast.ForStmt)
	count, _ := f.Paths.Iterations(loop.Node())
	first, _ := effects.Body(loop).FirstChild()
	return first == stmt && (count.N > 0 || clause != nil && clause.Cond == nil)
}
