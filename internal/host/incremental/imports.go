package incremental

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/code/skeleton"
)

// An Import is one of a file. Its Name is empty unless the file gives one.
type Import struct{ Name, Path string }

func importsOf(syntax *ast.File) (imports []Import) {
	for _, spec := range syntax.Imports {
		i := Import{Path: skeleton.ImportPath(spec)}
		if spec.Name != nil {
			i.Name = spec.Name.Name
		}
		imports = append(imports, i)
	}
	return imports
}

// importNames returns the names that the imports of any file declare, sorted.
func importNames(pkg *types.Package) []string {
	names := set{}
	for file := range pkg.Scope().Children() {
		names.add(file.Names())
	}
	return slices.Sorted(maps.Keys(names))
}

// namesOnlyIn returns the names of the imports of f that other lacks.
func (u *Update) namesOnlyIn(f, other *File) (names []string) {
	for _, i := range f.Imports {
		if !slices.Contains(other.Imports, i) {
			names = append(names, cmp.Or(i.Name, u.host.PackageName(i.Path)))
		}
	}
	return names
}

func sameImports(a, b *File) bool {
	return slices.EqualFunc(a.Decls[1:a.Preamble], b.Decls[1:b.Preamble], func(a, b *Decl) bool { return a.Text == b.Text })
}

// reimport notes that the imports of a file have changed, and reports whether only that file can notice.
func (u *Update) reimport(old, f *File) bool {
	added, removed := u.namesOnlyIn(f, old), u.namesOnlyIn(old, f)
	u.unimported = append(u.unimported, removed...)
	concernsOthers := func(name string) bool {
		switch {
		case !slices.Contains(u.old.ImportNames, name): // it is blank, a dot, or a name that others may have or want
			return true
		case slices.Contains(added, name) && slices.Contains(removed, name), types.Universe.Lookup(name) != nil:
			return true // a signature may now mean something else
		}
		return false
	}
	return old.ImportsTesting == f.ImportsTesting && !slices.ContainsFunc(slices.Concat(added, removed), concernsOthers)
}

// freesImportName reports whether a name that some file imported is now free for any fix.
func (u *Update) freesImportName() bool {
	return slices.ContainsFunc(u.unimported, func(name string) bool {
		return !slices.ContainsFunc(u.files, func(f *File) bool { return slices.Contains(u.namesOnlyIn(f, new(File)), name) })
	})
}

// leavesImportUnused reports whether the edits took away the last use of an import, or added one without a use.
func (u *Update) leavesImportUnused() bool {
	for i, f := range u.files {
		old := u.old.Files[i]
		if old.Hash == f.Hash {
			continue
		}
		unused := set{}
		for _, d := range old.Decls {
			unused.add(d.Imports)
		}
		unused.remove(u.namesOnlyIn(old, f))
		unused.add(u.namesOnlyIn(f, old))
		for _, d := range f.Decls {
			unused.remove(d.Imports)
		}
		if len(unused) > 0 {
			return true
		}
	}
	return false
}
