package prealloc

import (
	"go/ast"
	"go/types"
)

// noteExported takes it that other packages extend the slices that the declaration named by e can give them.
func (s *sharing) noteExported(e ast.Expr) {
	name, _ := e.(*ast.Ident)
	if obj := s.TypesInfo.Defs[name]; obj != nil && obj.Exported() && s.Pkg.Name() != "main" {
		if _, isType := obj.(*types.TypeName); !isType {
			s.handOut(obj.Type(), map[types.Type]bool{})
		}
	}
}

// handOut notes the slices that a value of type t leads to. Exported fields and methods are noted by themselves.
func (s *sharing) handOut(t types.Type, seen map[types.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Slice:
		s.note(extended, t)
		s.handOut(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		s.handOut(t.Elem(), seen)
	case *types.Signature:
		for result := range t.Results().Variables() {
			s.handOut(result.Type(), seen)
		}
		for param := range t.Params().Variables() {
			s.handOut(param.Type(), seen) // a pointer or a callback carries a slice back, and an interface's method is one
		}
	}
}
