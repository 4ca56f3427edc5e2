package incremental

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// readSyntax finds what the declarations in focus define and refer to.
func (r *Round) readSyntax(pkg *types.Package, info *types.Info) {
	for _, file := range r.Syntax {
		dotted := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name.String() == "." })
		for _, decl := range file.Decls {
			d := r.declAt(decl.Pos())
			if !r.focus[d.ID] {
				continue
			}
			r.readReferences(pkg, info, d, decl, dotted)
			if !d.isFunc() || isMethod(d.Func) {
				d.Declares = append(d.Declares, declares(pkg, info, decl)...)
			}
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if fn, ok := info.Defs[decl.Name].(*types.Func); ok { // its receiver may be spelled with an alias
					d.Defines = append(d.Defines, nameOf(fn))
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok && spec.TypeParams == nil && !spec.Assign.IsValid() {
						d.Types = append(d.Types, spec.Name.Name)
					}
					if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
						for _, name := range spec.Names {
							d.Defines = append(d.Defines, name.Name)
						}
					}
				}
			}
			r.now.add(d)
		}
	}
}

// declares returns the package-level names that decl declares, and the types of its methods and constants.
func declares(pkg *types.Package, info *types.Info, decl ast.Decl) (names []string) {
	joins := func(t types.Type) {
		if owner := typed.Name(t); owner != nil && owner.Pkg() == pkg {
			names = append(names, owner.Name())
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			return []string{decl.Name.Name}
		}
		joins(info.TypeOf(decl.Recv.List[0].Type))
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					if c, ok := info.Defs[name].(*types.Const); ok {
						joins(c.Type())
					}
					names = append(names, name.Name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readReferences fills the Refs and Imports of d. Its file may have imports with a dot.
func (r *Round) readReferences(pkg *types.Package, info *types.Info, d *Decl, decl ast.Decl, dotted bool) {
	ast.Inspect(decl, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		obj := info.Uses[id]
		switch obj.(type) {
		case nil:
			return false
		case *types.PkgName:
			d.Imports = append(d.Imports, obj.Name())
		case *types.Func, *types.Var:
			if name := r.reference(pkg, obj); name != "" {
				d.Refs = append(d.Refs, name)
			}
		}
		if dotted && obj.Pkg() != pkg && is.Global(obj) {
			d.Imports = append(d.Imports, "."+obj.Pkg().Path())
		}
		return false
	})
}

// importMark joins the path of a package and a name in it.
const importMark = "\t"

// reference names obj as Refs do, if what is known of it can change while the record is in use:
// "f", "T m" or "v" for a function, method or variable of pkg, and an imported function with its path.
func (r *Round) reference(pkg *types.Package, obj types.Object) string {
	fn, isFunc := obj.(*types.Func)
	switch {
	case !isFunc && obj.Parent() == pkg.Scope():
		return obj.Name()
	case isFunc && obj.Pkg() == pkg:
		return nameOf(fn)
	case isFunc && obj.Pkg() != nil && r.host.Tracks(obj.Pkg().Path()):
		return obj.Pkg().Path() + importMark + nameOf(fn)
	}
	return ""
}

func nameOf(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if owner := typed.Name(recv.Type()); owner != nil {
			return owner.Name() + " " + fn.Name()
		}
		return "interface " + fn.Name()
	}
	return fn.Name()
}
