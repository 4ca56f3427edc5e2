package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Varies reports whether n may mean something else in another build that includes its file: a type,
// a signature or a constant in it differs, or a value that it passes as an interface has other methods.
// The sizes of int and of pointers do not count.
func (x *Index) Varies(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		e, ok := n.(ast.Expr)
		if !ok {
			continue
		}
		if id, ok := e.(*ast.Ident); ok && x.objectVaries(x.info.Uses[id], id.Pos()) {
			return true
		}
		if call, ok := e.(*ast.CallExpr); ok && x.passesVaryingMethods(call) {
			return true
		}
		typeVaries := func(t types.Type) bool { return x.TypeVaries(t, e.Pos()) }
		if typeVaries(x.info.TypeOf(e)) || slices.ContainsFunc(promoters(x.info, e), typeVaries) {
			return true
		}
	}
	return false
}

// promoters returns the embedded types through which e selects a field or method, without naming them.
func promoters(info *types.Info, e ast.Expr) (embedded []types.Type) {
	selector, _ := e.(*ast.SelectorExpr)
	selection := info.Selections[selector]
	if selection == nil {
		return nil
	}
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := core(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		fields, ok := core(t).(*types.Struct)
		if !ok {
			break
		}
		t = fields.Field(i).Type()
		embedded = append(embedded, t)
	}
	return embedded
}

// TypeVaries reports whether t may be another type in another build that includes the file at pos.
// The fields of a named struct do not count.
func (x *Index) TypeVaries(t types.Type, pos token.Pos) bool {
	switch t := t.(type) {
	case *types.Alias:
		return x.objectVaries(t.Obj(), pos) || x.TypeVaries(t.Rhs(), pos)
	case *types.Named:
		return x.objectVaries(t.Obj(), pos)
	case *types.Signature:
		return t.Results().Len() > 0 && x.TypeVaries(t.Results().At(0).Type(), pos)
	case *types.Map:
		return x.TypeVaries(t.Key(), pos) || x.TypeVaries(t.Elem(), pos)
	case interface{ Elem() types.Type }:
		return x.TypeVaries(t.Elem(), pos)
	}
	return false
}

// HasPortableLength reports whether the declaration around at writes out t, with a length that is the
// same in every build. The type alone does not tell where its length comes from.
func (x *Index) HasPortableLength(t *types.Array, at inspector.Cursor) bool {
	for decl := range at.Enclosing((*ast.FuncDecl)(nil)) {
		for c := range decl.Preorder((*ast.ArrayType)(nil)) {
			if array := c.Node().(*ast.ArrayType); x.info.TypeOf(array) == t {
				return !x.Varies(array.Len)
			}
		}
	}
	return false
}

func (x *Index) objectVaries(obj types.Object, pos token.Pos) bool {
	b := x.builds
	switch {
	case obj == nil || obj.Pkg() == nil:
		return false
	case obj.Pkg() != x.pkg:
		return b.mayVary(obj)
	case b.pass.Fset.File(obj.Pos()) != b.pass.Fset.File(pos) && b.redeclared(origin(obj)):
		return true
	case is.Global(obj):
		return b.inherits(obj, b.globals().definitions[obj], b.mayVary)
	}
	return b.inherits(obj, x.definition(obj), func(used types.Object) bool {
		return used != nil && used != obj && (x.objectVaries(used, obj.Pos()) || x.TypeVaries(used.Type(), obj.Pos()))
	})
}

// definition returns the expression that decides the type of a local object or a field, or nil.
func (x *Index) definition(obj types.Object) ast.Expr {
	def, ok := x.Def(obj)
	if !ok {
		return nil
	}
	switch decl := def.Parent().Node().(type) {
	case *ast.AssignStmt:
		_, i := def.ParentEdge()
		return decl.Rhs[min(i, len(decl.Rhs)-1)]
	case *ast.RangeStmt:
		return decl.X
	case *ast.Field:
		return decl.Type
	case ast.Spec:
		for name, e := range definitions(def.Parent().Parent().Node().(*ast.GenDecl)) {
			if name == def.Node() {
				return e
			}
		}
	}
	return nil
}

func (x *Index) passesVaryingMethods(call *ast.CallExpr) bool {
	for i, arg := range call.Args {
		if t := typed.Parameter(x.info, call, i); t != nil && is.Interface(t) && x.MethodsVary(x.info.TypeOf(arg)) {
			return true
		}
	}
	return false
}

// MethodsVary reports whether t, or a part of it, may have other exported methods in another build.
func (x *Index) MethodsVary(t types.Type) bool {
	return typed.Holds(t, func(t types.Type) bool {
		if container, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
			t = container.Elem()
		}
		switch obj := typed.Name(t); {
		case obj == nil:
			return false
		case obj.Pkg() != x.pkg:
			return x.builds.imported(obj).Methods
		default:
			return x.builds.hasConstrainedMethod(obj) || x.builds.elsewhere(extended+obj.Name())
		}
	})
}

// DeclaredElsewhere reports whether a test or another build declares name at package level.
func (x *Index) DeclaredElsewhere(name string) bool { return x.builds.elsewhere(declared + name) }

// NameUsedElsewhere reports whether a test or a file of another build holds name, in any sense.
func (x *Index) NameUsedElsewhere(name string) bool { return x.builds.elsewhere(mentioned + name) }

// NameUsedInOtherBuild is like NameUsedElsewhere, but leaves out the tests.
func (x *Index) NameUsedInOtherBuild(name string) bool { return x.builds.elsewhere(built + name) }

// MentionedElsewhere reports whether obj may have uses in tests or other builds, beside its Uses.
func (x *Index) MentionedElsewhere(obj types.Object) bool {
	isLocal := obj.Parent() != nil && !is.Global(obj)
	return !isLocal && x.NameUsedElsewhere(obj.Name())
}

// sharedWithOthers reports whether code that is not under analysis may name the variable v.
func (x *Index) sharedWithOthers(v *types.Var) bool {
	return is.Global(v) && (v.Exported() || v.Pkg() != x.pkg || x.MentionedElsewhere(v))
}
