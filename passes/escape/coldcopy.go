package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/lower"
	"github.com/perflint/perflint/internal/code/typed"
)

// copyInBranch shadows v with a copy in each rare branch that lets its address out:
//
//	if bad {                     if bad {
//		return wrap(&v)      =>      v := v
//	}                                return wrap(&v)
//	                             }
//
// No one can tell the copy from the original if the original is never looked at again. So no
// mention of it may follow the branch, and no closure, result or other pointer may lead to it.
func (f *finder) copyInBranch(v *types.Var, declared token.Pos) *analysis.SuggestedFix {
	def, ok := f.Effects.Def(v)
	switch {
	case !ok, v.Kind() == types.ResultVar:
		return nil
	case f.Paths.HasGoto(v.Pos()):
		return nil // it may not jump over a declaration
	case typed.Holds(v.Type(), forbidsCopy):
		return nil
	}
	fix := f.source.Fix(def, "Copy "+v.Name()+" where it escapes")
	fix.Redeclare(v.Name())
	shadowed := token.NoPos // where the scope of the last copy ends
	for _, use := range f.Effects.Uses(v) {
		fix.DependsOn(use.Part.Parent().Node())
		if use.Ident.Node().Pos() < shadowed || !f.exposes(use) {
			continue
		}
		stmt, ok := f.finalBranch(use.Ident, def, declared)
		if !ok {
			return nil
		}
		fix.InsertBefore(stmt, v.Name()+" := "+v.Name()+" // only this path allocates")
		shadowed = stmt.Parent().Node().End()
	}
	if !shadowed.IsValid() {
		return nil
	}
	return fix.Build()
}

// finalBranch returns the outermost rare statement around use before which the variable can be shadowed.
func (f *finder) finalBranch(use, def inspector.Cursor, declared token.Pos) (found inspector.Cursor, ok bool) {
	v := f.TypesInfo.Defs[def.Node().(*ast.Ident)].(*types.Var)
	for c := use; c.Node().Pos() > v.Pos(); c = c.Parent() {
		if is.A[*ast.FuncLit](c.Node()) {
			ok = false // it may run at any time
		}
		scope := f.TypesInfo.Scopes[c.Parent().Node()]
		nameIsFree := scope != nil && scope.Lookup(v.Name()) == nil
		if rewrite.InList(c) && nameIsFree && f.rare(c.Node().Pos(), declared) && f.isLastUse(c, def, v) {
			found, ok = c, true
		}
	}
	return found, ok
}

// isLastUse reports whether v is dead once control leaves the list of statements that goes on from stmt.
func (f *finder) isLastUse(stmt, def inspector.Cursor, v *types.Var) bool {
	from, block := stmt.Node().Pos(), stmt.Parent().Node()
	if f.Paths.EndsWithin(from, block) {
		return true
	}
	renewed := v.Pos()
	if loop, ok := def.Parent().Node().(*ast.RangeStmt); ok {
		renewed = lower.LoopBody(loop)
	}
	follows := func(use effects.Use) bool {
		pos := use.Ident.Node().Pos()
		return (pos < from || pos >= block.End()) && f.Paths.ReachesAvoiding(from, pos, renewed)
	}
	// The new statement reads the original too, so it must run only once.
	return !f.Paths.ReachesAvoiding(from, from, renewed) && !slices.ContainsFunc(f.Effects.Uses(v), follows)
}

// forbidsCopy reports whether t is a lock or a strings.Builder.
func forbidsCopy(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	lock, _, _ := types.LookupFieldOrMethod(t, true, nil, "Lock")
	return lock != nil || named.String() == "strings.Builder"
}
