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
	"github.com/perflint/perflint/internal/findings/finding"
)

// A sinking confines the allocation of a variable to the branches that let its address out.
type sinking struct {
	*finder
	v        *types.Var
	def      inspector.Cursor
	declared token.Pos            // where it is allocated
	seldom   func(token.Pos) bool // reports whether a statement runs less often than the declaration
	rare     bool                 // seldom is known to be far less often
}

// sinkToRarePaths advises on a variable that escapes only where its function fails or its loop ends.
func (f *finder) sinkToRarePaths(v *types.Var, declared token.Pos) advice {
	def, _ := f.Effects.Def(v)
	rare := func(pos token.Pos) bool { return f.rare(pos, declared) }
	return sinking{f, v, def, declared, rare, true}.advise("there, so that only that path allocates", finding.AsClear)
}

// sinkToBranch advises on a variable that escapes in one branch, which may well be the usual one.
func (f *finder) sinkToBranch(v *types.Var, declared token.Pos) advice {
	def, _ := f.Effects.Def(v)
	home := f.Paths.At(declared)
	optional := func(pos token.Pos) bool {
		place := f.Paths.At(pos)
		return home.Unconditional() && !place.Unconditional() && place.Within == home.Within
	}
	return sinking{f, v, def, declared, optional, false}.advise("in the branch where it escapes, so that only that one allocates", finding.Obscure)
}

func (s sinking) advise(where string, clarity finding.Clarity) advice {
	if !s.def.Valid() || s.v.Kind() == types.ResultVar {
		return advice{} // a return statement uses a result without mentioning it
	}
	if fix := s.move(); fix != nil {
		return advice{finding.Proven("declare it "+where, clarity), fix}
	}
	return proven("copy it "+where, clarity, s.copy())
}

// move declares the variable in the only branch that uses it:
//
//	var e *Error                 if err != nil {
//	if err != nil {          =>      var e *Error
//		errors.As(err, &e)           errors.As(err, &e)
func (s sinking) move() *analysis.SuggestedFix {
	decl, typ, ok := zeroDeclaration(s.def)
	uses := s.Effects.Uses(s.v)
	if !ok || len(uses) == 0 || s.source.Commented(decl) {
		return nil
	}
	stmt, ok := s.branch(uses[0].Ident)
	if !ok || !stmt.Parent().Contains(uses[len(uses)-1].Ident) {
		return nil
	}
	sameBlock := stmt.Parent() == decl.Parent()
	if !sameBlock && !s.canShadow(stmt) {
		return nil
	}
	fix := s.source.Fix(stmt, "Declare "+s.v.Name()+" where it is used")
	fix.Redeclare(s.v.Name())
	fix.DeleteParagraph(decl)
	fix.InsertBefore(stmt, "var "+s.v.Name()+" "+s.respell(fix, typ))
	return fix.Build()
}

// maxCopied is the size up to which a copy adds little to the allocation on the path that makes it.
const maxCopied = 512

// copy gives each branch that lets the address out a copy of its own:
//
//	if bad {                     if bad {
//		return wrap(&v)      =>      v := v
//	}                                return wrap(&v)
//	                             }
//
// No one can tell the copy from the original if the original is never looked at again. So no
// mention of it may follow the branch, and no closure or other pointer may lead to it.
func (s sinking) copy() *analysis.SuggestedFix {
	if size, known := s.Model.Sizeof(s.v.Type()); known && size > maxCopied || is.Uncopyable(s.v.Type()) {
		return nil
	}
	name := s.v.Name()
	fix := s.source.Fix(s.def, "Copy "+name+" where it escapes")
	fix.Redeclare(name)
	copies, copied := 0, token.NoPos // where the scope of the last copy ends
	for _, use := range s.Effects.Uses(s.v) {
		fix.DependsOn(use.Part.Parent().Node())
		if use.Ident.Node().Pos() < copied || !s.exposes(use) {
			continue
		}
		stmt, ok := s.branch(use.Ident)
		if !ok {
			return nil
		}
		copies, copied = copies+1, stmt.Parent().Node().End()
		if !s.rare && (copies > 1 || !s.canShadow(stmt)) {
			return nil // several branches, or the rest of a block, are likely the usual path
		}
		if !slices.ContainsFunc(s.Effects.UsesBetween(s.v, stmt.Node().Pos(), copied), effects.Use.Counts) {
			return nil // the copy would be declared and not used
		}
		duplicate := name
		if !s.canShadow(stmt) {
			duplicate = fix.At(stmt).Fresh(name + "Copy")
			for _, use := range s.Effects.UsesBetween(s.v, stmt.Node().Pos(), copied) {
				fix.Replace(use.Ident.Node(), duplicate)
			}
		}
		fix.InsertBefore(stmt, duplicate+" := "+name+" // only this path allocates")
	}
	return fix.Build()
}

// branch returns the outermost statement around use that runs seldom, and from which on the rest of
// its list can have a variable of its own.
func (s sinking) branch(use inspector.Cursor) (found inspector.Cursor, ok bool) {
	for c := use; c.Node().Pos() > s.v.Pos(); c = c.Parent() {
		if is.A[*ast.FuncLit](c.Node()) || is.RangeOverFunc(s.TypesInfo, c.Node()) {
			ok = false // a closure would capture the original
		}
		if rewrite.InList(c) && s.seldom(c.Node().Pos()) && s.isLastUse(c) && !s.leavesCallerStack(c) {
			found, ok = c, true
		}
	}
	return found, ok
}

// leavesCallerStack reports whether a declaration at stmt would be on the heap in a caller that inlines
// the function and keeps the variable on its stack. It cannot do that for one inside a further loop.
func (s sinking) leavesCallerStack(stmt inspector.Cursor) bool {
	for loop := range effects.Loops(stmt) {
		return effects.Body(loop).Node().Pos() > s.declared && !s.Model.VarAlwaysEscapes(s.v)
	}
	return false
}

// canShadow reports whether the block of stmt can declare the variable's name.
func (s sinking) canShadow(stmt inspector.Cursor) bool {
	scope := s.TypesInfo.Scopes[stmt.Parent().Node()]
	return scope != nil && scope.Lookup(s.v.Name()) == nil
}

// isLastUse reports whether the variable is dead once control leaves the list that goes on from stmt.
func (s sinking) isLastUse(stmt inspector.Cursor) bool {
	from, block := stmt.Node().Pos(), stmt.Parent().Node()
	renewed := s.v.Pos()
	if is.A[*ast.RangeStmt](s.def.Parent().Node()) {
		renewed = s.declared // before Go 1.22, that is ahead of the loop
	}
	if s.Paths.HasGoto(from) || s.Paths.ReachesAvoiding(from, from, renewed) {
		return false // the new statement would run again, on the stale original
	}
	return s.Paths.EndsWithin(from, block) || !slices.ContainsFunc(s.Effects.Uses(s.v), func(use effects.Use) bool {
		pos := use.Ident.Node().Pos()
		return (pos < from || pos >= block.End()) && s.Paths.ReachesAvoiding(from, pos, renewed)
	})
}
