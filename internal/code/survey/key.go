package survey

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"sort"
	"strings"
)

// Key names obj for a Table, in a way that outlasts edits of other declarations. The fields of an
// imported package have no positions to tell them apart, so those of one name share a key.
func (s *Survey) Key(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Func:
		return s.funcKey(obj.Origin())
	case *types.Var:
		if obj.IsField() && obj.Pkg() != s.pkg {
			return "field " + types.Id(obj.Pkg(), obj.Name())
		}
	}
	if obj.Pkg() == nil {
		return obj.Name()
	}
	if obj.Pkg() != s.pkg {
		return obj.Pkg().Path() + "." + obj.Name()
	}
	if obj.Parent() == s.pkg.Scope() {
		return "." + obj.Name()
	}
	owner := s.ownerOf(obj.Pos())
	if owner == nil {
		return "implicit " + obj.Name()
	}
	return fmt.Sprintf("%s in %s%+d", obj.Name(), s.nameOf(owner), obj.Pos()-owner.Pos())
}

func (s *Survey) funcKey(fn *types.Func) string {
	if key, ok := s.funcKeys.Load(fn); ok {
		return key.(string)
	}
	key := fn.FullName()
	if fn.Pkg() == s.pkg { // keys are stored, so they had better be short
		key = strings.Replace(key, s.pkg.Path()+".", ".", 1)
	}
	s.funcKeys.Store(fn, key)
	return key
}

// ownerOf returns the top-level function or specification around pos.
func (s *Survey) ownerOf(pos token.Pos) ast.Node {
	decl := s.declAt(pos)
	if group, ok := decl.(*ast.GenDecl); ok {
		if i := sort.Search(len(group.Specs), func(i int) bool { return group.Specs[i].End() > pos }); i < len(group.Specs) {
			return group.Specs[i]
		}
	}
	return decl
}

func (s *Survey) nameOf(owner ast.Node) string {
	switch owner := owner.(type) {
	case *ast.TypeSpec:
		return owner.Name.Name
	case *ast.ValueSpec:
		return owner.Names[0].Name
	case *ast.FuncDecl:
		if owner.Recv.NumFields() > 0 {
			return types.ExprString(owner.Recv.List[0].Type) + "." + owner.Name.Name
		}
		return owner.Name.Name
	}
	return ""
}
