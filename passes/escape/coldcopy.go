package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/typed"
)

// copyInBranch shadows v with a copy in each rare branch that takes its address:
//
//	if bad {                     if bad {
//		return wrap(&v)      =>      v := v
//	}                                return wrap(&v)
//	                             }
//
// No one can tell the copy from the original if the original is never looked at again. So each
// branch must leave the function, and no closure, result or other pointer may lead to the original.
func (f *finder) copyInBranch(v *types.Var, declared token.Pos) *analysis.SuggestedFix {
	def, ok := f.Effects.Def(v)
	if !ok || v.Kind() == types.ResultVar || f.Effects.Access(v).Has(effects.Captured) || f.Effects.HasGoto(def) || typed.Holds(v.Type(), forbidsCopy) {
		return nil
	}
	fix := f.source.Fix(def, "Copy "+v.Name()+" where it escapes")
	var done []inspector.Cursor
	for _, use := range f.Effects.Uses(v) {
		if !use.Access.Has(effects.Addressed) || slices.ContainsFunc(done, func(block inspector.Cursor) bool { return block.Contains(use.Ident) }) {
			continue
		}
		stmt, ok := f.finalBranch(use.Ident, v, declared)
		switch {
		case ok:
			fix.Redeclare(v.Name())
			fix.InsertBefore(stmt, v.Name()+" := "+v.Name()+" // only this path allocates")
			done = append(done, stmt.Parent())
		case !f.dropsAddress(use) || f.Model.Layout.Shape(v.Type()).Pointers:
			return nil // with pointers, a method could make the value point into itself
		}
	}
	if len(done) == 0 {
		return nil
	}
	return fix.Build()
}

// finalBranch returns the statement around c in the outermost rare block that always leaves the function.
func (f *finder) finalBranch(c inspector.Cursor, v *types.Var, declared token.Pos) (found inspector.Cursor, ok bool) {
	for ; c.Parent().Node() != nil && c.Parent().Node().Pos() > v.Pos(); c = c.Parent() {
		var list []ast.Stmt
		switch block := c.Parent().Node().(type) {
		case *ast.BlockStmt:
			list = block.List
			if _, branch := c.Parent().Parent().Node().(*ast.IfStmt); !branch {
				continue
			}
		case *ast.CaseClause:
			list = block.Body
		}
		stmt, _ := c.Node().(ast.Stmt)
		if i := slices.Index(list, stmt); i >= 0 && f.rare(stmt.Pos(), declared) && f.leavesFunction(list[i:]) && !f.declares(c.Parent(), v.Name()) {
			found, ok = c, true
		}
	}
	return found, ok
}

func (f *finder) declares(block inspector.Cursor, name string) bool {
	scope := f.TypesInfo.Scopes[block.Node()]
	return scope == nil || scope.Lookup(name) != nil
}

func (f *finder) leavesFunction(list []ast.Stmt) bool {
	for _, stmt := range list {
		for n := range ast.Preorder(stmt) {
			if _, jumps := n.(*ast.BranchStmt); jumps {
				return false
			}
		}
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.ExprStmt:
		return f.Effects.Builtin(last.X) == "panic"
	}
	return false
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
