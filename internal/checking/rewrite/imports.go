package rewrite

import (
	"go/ast"
	"go/token"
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
	if obj == nil || !is.A[*types.PkgName](obj) && (!is.Global(obj) || obj.Parent() == info.Scopes[file].Parent()) {
		return nil
	}
	for _, spec := range file.Imports {
		if pkg := info.PkgNameOf(spec); pkg != nil && (pkg == obj || pkg.Name() == "." && pkg.Imported() == obj.Pkg()) {
			return spec
		}
	}
	return nil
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

func (f *file) importDecls() (decls []*ast.GenDecl) {
	for _, decl := range f.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			break
		}
		decls = append(decls, decl)
	}
	return decls
}

// importHome returns the declaration that takes new imports, if there is one. That of cgo must
// stay as it is, and so must one that shares its lines.
func (f *file) importHome() *ast.GenDecl {
	for _, decl := range f.importDecls() {
		if len(decl.Specs) > 0 && all(slices.Values(decl.Specs), func(spec ast.Spec) bool {
			return pathOf(spec.(*ast.ImportSpec)) != "C" && f.ownsLine(decl, spec)
		}) {
			return decl
		}
	}
	return nil
}

func (f *file) ownsLine(decl *ast.GenDecl, spec ast.Spec) bool {
	if !decl.Lparen.IsValid() {
		return f.startsLine(decl.Pos()) && f.endsLine(spec.End())
	}
	return f.startsLine(spec.Pos()) && f.endsLine(spec.End())
}

// newDecl adds a declaration under the package clause.
func (f *Fix) newDecl() {
	text := strconv.Quote(f.added[0])
	if len(f.added) > 1 {
		text = "(\n" + importLines(f.added) + ")"
	}
	end := f.file.Name.End()
	if !f.file.endsLine(end) {
		f.Refuse()
	}
	f.ReplaceRange(f.file.lineEnd(end), f.file.nextLine(end), "\n\nimport "+text+"\n")
}

func importLines(paths []string) string {
	var b strings.Builder
	for _, importPath := range paths {
		b.WriteString("\t" + strconv.Quote(importPath) + "\n")
	}
	return b.String()
}

func (f *Fix) editDecl(decl *ast.GenDecl, added []string, gone []*ast.ImportSpec) {
	switch {
	case len(added)+len(gone) == 0:
	case len(added) == 0 && len(gone) == len(decl.Specs):
		f.deleteLines(decl.Pos(), decl.End())
	case decl.Lparen.IsValid():
		f.editGroup(decl, added, gone)
	case len(gone) == 0:
		f.growSingle(decl, added)
	case len(added) == 1:
		f.Replace(gone[0], strconv.Quote(added[0]))
	default:
		f.Replace(gone[0], "(\n"+importLines(added)+")")
	}
}

// growSingle turns import "p" into a group.
func (f *Fix) growSingle(decl *ast.GenDecl, added []string) {
	spec := decl.Specs[0].(*ast.ImportSpec)
	end := f.file.lineEnd(spec.End())
	opening := decl.Pos() + token.Pos(len("import"))
	if f.src.HasComment(opening, spec.Pos()) {
		f.Refuse()
	}
	f.ReplaceRange(opening, spec.Pos(), " (\n\t")
	for i, importPath := range added {
		switch quoted := strconv.Quote(importPath); {
		case is.Standard(importPath) && !is.Standard(pathOf(spec)) && i == len(added)-1:
			f.Insert(spec.Pos(), quoted+"\n\n\t")
		case importPath < pathOf(spec) || is.Standard(importPath) && !is.Standard(pathOf(spec)):
			f.Insert(spec.Pos(), quoted+"\n\t")
		default:
			f.Insert(end, "\n\t"+quoted)
		}
	}
	f.ReplaceRange(end, f.file.nextLine(end), "\n)\n")
}

func (f *Fix) editGroup(decl *ast.GenDecl, added []string, gone []*ast.ImportSpec) {
	runs := f.file.importRuns(decl)
	grown := map[int]bool{}
	for n, importPath := range added {
		line := importLines([]string{importPath})
		i := slices.IndexFunc(runs, func(run []*ast.ImportSpec) bool {
			return slices.ContainsFunc(run, func(spec *ast.ImportSpec) bool { return is.Standard(pathOf(spec)) == is.Standard(importPath) })
		})
		if i < 0 && is.Standard(importPath) {
			if n == len(added)-1 {
				line += "\n"
			}
			f.Insert(f.file.nextLine(decl.Lparen), line)
			continue
		}
		i = max(i, 0)
		grown[i] = true
		f.Insert(f.file.placeInRun(runs[i], importPath), line)
	}
	for i, run := range runs {
		if !grown[i] && all(slices.Values(run), func(spec *ast.ImportSpec) bool { return slices.Contains(gone, spec) }) {
			f.deleteLines(run[0].Pos(), run[len(run)-1].End())
			continue
		}
		for _, spec := range run {
			if slices.Contains(gone, spec) {
				f.deleteSpec(spec)
			}
		}
	}
}

// importRuns splits a group at its blank lines and comment lines. gofmt sorts each run by itself.
func (f *file) importRuns(decl *ast.GenDecl) (runs [][]*ast.ImportSpec) {
	for i, spec := range decl.Specs {
		if i == 0 || f.nextLine(decl.Specs[i-1].End()) < f.lineStart(spec.Pos()) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], spec.(*ast.ImportSpec))
	}
	return runs
}

func (f *file) placeInRun(run []*ast.ImportSpec, importPath string) token.Pos {
	for _, spec := range run {
		if pathOf(spec) > importPath {
			return f.lineStart(spec.Pos())
		}
	}
	return f.nextLine(run[len(run)-1].End())
}

// deleteSpec removes the line of an import. A comment on it speaks of the import and goes too.
func (f *Fix) deleteSpec(spec *ast.ImportSpec) {
	if !f.file.startsLine(spec.Pos()) || !f.file.endsLine(spec.End()) {
		f.Refuse()
	}
	f.ReplaceRange(f.file.lineStart(spec.Pos()), f.file.nextLine(spec.End()), "")
}

// deleteLines removes a paragraph of imports with one of the blank lines around it.
func (f *Fix) deleteLines(pos, end token.Pos) {
	if !f.file.startsLine(pos) || !f.file.endsLine(end) {
		f.Refuse()
		return
	}
	pos, end = f.file.lineStart(pos), f.file.nextLine(end)
	above := f.file.lineStart(pos - 1)
	switch before, after := f.file.rest(above), f.file.rest(end); {
	case after == "" && (before == "" || strings.HasSuffix(before, "(")):
		end = f.file.nextLine(end)
	case before == "" && strings.HasPrefix(after, ")"):
		pos = above
	}
	f.ReplaceRange(pos, end, "")
}
