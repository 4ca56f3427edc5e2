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
	for _, file := range r.syntax {
		dotted := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name.String() == "." })
		for _, decl := range file.Decls {
			d := r.declAt(decl.Pos())
			if !r.focus[d.ID] {
				continue
			}
			r.readReferences(pkg, info, d, decl, dotted)
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				d.Defines = append(d.Defines, funcName(decl))
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
						for _, name := range spec.Names {
							d.Defines = append(d.Defines, name.Name)
						}
					}
				}
			}
		}
	}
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
