package rewrite

import (
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// Qualified spells a member of a standard package, such as "strconv.Itoa", under the name that the
// file gives the package, and imports it if need be. It refuses the fix if that name is taken.
func (f *Fix) Qualified(importPath, member string) string {
	if name := f.qualifier(importPath, path.Base(importPath)); name != "" {
		f.outer = append(f.outer, name)
		return name + "." + member
	}
	if obj := f.lookup(member); !is.From(importPath, obj) || !is.Global(obj) {
		f.Refuse()
	}
	return member
}

// qualifier returns the name of a package in this file, or "" if its members need none.
func (f *Fix) qualifier(importPath, name string) string {
	if importPath == f.src.pass.Pkg.Path() {
		return ""
	}
	for _, spec := range f.file.Imports {
		pkg := f.src.pass.TypesInfo.PkgNameOf(spec)
		if pkg == nil || pkg.Imported().Path() != importPath {
			continue
		}
		if pkg.Name() == "." {
			f.kept[spec] = true
			return ""
		}
		if f.Sees(pkg) {
			f.kept[spec] = true
			return pkg.Name()
		}
	}
	if f.lookup(name) != nil || f.src.effects.DeclaredElsewhere(name) || isFoundation(f.src.pass.Pkg) {
		f.Refuse()
	}
	if !slices.Contains(f.added, importPath) {
		f.added = append(f.added, importPath)
	}
	return name
}

// isFoundation reports whether pkg is so low in the standard library that a new import could
// close a cycle.
func isFoundation(pkg *types.Package) bool {
	switch root, _, _ := strings.Cut(pkg.Path(), "/"); root {
	case "bytes", "cmp", "errors", "internal", "io", "iter", "math", "reflect", "runtime", "slices", "strconv", "strings", "sync", "unicode":
		return true
	}
	return false
}

func pathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	return importPath
}

// importUses returns the identifiers in n that need each import of its file.
func importUses(info *types.Info, file *ast.File, n ast.Node) map[*ast.ImportSpec][]*ast.Ident {
	uses := map[*ast.ImportSpec][]*ast.Ident{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			if spec := importOf(info, file, info.Uses[n]); spec != nil {
				uses[spec] = append(uses[spec], n)
			}
		}
		return true
	}
	ast.Inspect(n, visit)
	return uses
}

// importOf returns the import that an unqualified name needs to mean obj, or nil.
func importOf(info *types.Info, file *ast.File, obj types.Object) *ast.ImportSpec {
	isDotImported := is.Global(obj) && obj.Parent() != info.Scopes[file].Parent()
	if !is.A[*types.PkgName](obj) && !isDotImported {
		return nil
	}
	for _, spec := range file.Imports {
		if pkg := info.PkgNameOf(spec); pkg != nil && (pkg == obj || pkg.Name() == "." && pkg.Imported() == obj.Pkg()) {
			return spec
		}
	}
	return nil
}

// linksPackage reports whether id may be what links a package outside the standard library, and so runs its
// initialization. Between them, fixes can replace all its constants by their values.
func (f *Fix) linksPackage(id *ast.Ident) bool {
	info := f.src.pass.TypesInfo
	spec := importOf(info, f.file.File, info.Uses[id])
	if spec == nil {
		return false
	}
	pkg := info.PkgNameOf(spec).Imported()
	return !f.src.effects.IsStandard(pkg) && !slices.ContainsFunc(f.src.function(f.at).idents, func(other *ast.Ident) bool {
		obj := info.Uses[other]
		return is.Global(obj) && obj.Pkg() == pkg && !is.A[*types.Const](obj) && !f.replaces(other.Pos())
	})
}

func (s *Source) importKey(spec *ast.ImportSpec) string {
	return filepath.Base(s.pass.Fset.File(spec.Pos()).Name()) + " " + spec.Name.String() + spec.Path.Value
}

// noteImportUses notes the first two uses of each import in each declaration.
func (s *Source) noteImportUses(note survey.Noter) {
	for _, file := range s.pass.Files {
		for _, decl := range file.Decls {
			if !s.survey.Covers(decl.Pos()) {
				continue
			}
			for spec, uses := range importUses(s.pass.TypesInfo, file, decl) {
				for i, use := range uses[:min(len(uses), 2)] {
					note(use.Pos(), s.importKey(spec), strconv.Itoa(i))
				}
			}
		}
	}
}

// usesOutside counts the uses of an import outside the declaration of f, exactly up to two.
func (f *Fix) usesOutside(spec *ast.ImportSpec) (count int) {
	decl := topLevel(f.at).Node()
	for _, note := range f.src.imports.For(decl.Pos()).Notes(f.src.importKey(spec)) {
		if note.Pos < decl.Pos() || note.Pos >= decl.End() {
			count++
		}
	}
	return count
}

// editImports adds the imports that the new text needs and removes those whose last use goes.
//
// Drivers merge identical edits and skip a fix that overlaps another. So the edits for an import do
// not depend on the rest of the fix, and those that must not be combined overlap.
func (f *Fix) editImports(dropped []*ast.Ident) {
	var unused, pinned []*ast.ImportSpec
	fn := f.src.function(f.at)
	if fn.imports == nil {
		fn.imports = importUses(f.src.pass.TypesInfo, f.file.File, topLevel(f.at).Node())
	}
	for _, spec := range f.file.Imports {
		uses := fn.imports[spec]
		dropsAll := len(uses) > 0 && all(slices.Values(uses), func(id *ast.Ident) bool { return slices.Contains(dropped, id) })
		switch {
		case !f.kept[spec]:
			if dropsAll && f.usesOutside(spec) == 0 {
				unused = append(unused, spec)
			}
		case len(uses) == 1 && f.replaces(uses[0].Pos()):
		case len(uses)+f.usesOutside(spec) == 1:
			pinned = append(pinned, spec)
		}
	}
	// Another fix may remove the only use of an import that this one needs: overlap with it.
	for _, spec := range pinned {
		f.Replace(spec.Path, spec.Path.Value)
	}
	slices.Sort(f.added)
	home := f.file.importHome()
	for _, decl := range f.file.importDecls() {
		gone := slices.DeleteFunc(slices.Clone(unused), func(spec *ast.ImportSpec) bool { return !slices.Contains(decl.Specs, ast.Spec(spec)) })
		if decl == home {
			f.editDecl(decl, f.added, gone)
		} else {
			f.editDecl(decl, nil, gone)
		}
	}
	if home == nil && len(f.added) > 0 {
		f.newDecl()
	}
}
