package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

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
