package incremental

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/support/typefile"
)

// Parse starts a round that is not whole. Its syntax has the view, and without their bodies the
// other declarations that the type checker needs for it. All keep their positions. A file that has
// none of them is not read, and is empty but for the name of the package.
//
// If the round is shallow, the types that only unused methods mention are opaque: see [selection].
func (u *Update) Parse(fset *token.FileSet, packageName string, shallow bool) (*Round, error) {
	r := &Round{Update: u, fset: fset, declarers: declarers(u.files), hasLines: make([]sync.Once, len(u.files))}
	fset.AddFile("", -1, 0) // see parseAt
	for _, source := range u.sources {
		file := fset.AddFile(source.Name, -1, source.Size)
		start := file.Pos(0)
		r.Syntax = append(r.Syntax, &ast.File{
			FileStart: start, FileEnd: file.Pos(source.Size), Package: start, Name: &ast.Ident{NamePos: start, Name: packageName},
		})
	}
	r.locate()
	r.selection = newSelection(r, shallow && !u.lacksAPI())
	err := r.selection.parse()
	for _, file := range r.Syntax {
		slices.SortFunc(file.Decls, func(a, b ast.Decl) int { return cmp.Compare(a.Pos(), b.Pos()) })
		slices.SortFunc(file.Imports, func(a, b *ast.ImportSpec) int { return cmp.Compare(a.Pos(), b.Pos()) })
		slices.SortFunc(file.Comments, func(a, b *ast.CommentGroup) int { return cmp.Compare(a.Pos(), b.Pos()) })
	}
	return r, err
}

// A located is a Decl with the number of its file.
type located struct {
	*Decl
	file int
}

// declarers indexes the Decls by the package-level names whose mention needs them.
func declarers(files []*File) map[string][]located {
	index := make(map[string][]located, (&Record{Files: files}).Size())
	for i, f := range files {
		for _, d := range f.Decls {
			if d.isFunc() && !isMethod(d.Func) {
				index[d.Func] = append(index[d.Func], located{d, i})
			}
			for _, name := range d.Declares {
				index[name] = append(index[name], located{d, i})
			}
		}
	}
	return index
}

// parseDecls adds some Decls to the syntax of file number i.
func (r *Round) parseDecls(i int, decls []*Decl) error {
	r.setLines(i)
	file, content := r.Syntax[i], r.sources[i].Content()
	var text []byte
	for _, d := range decls {
		const clause = "package p\n" // no longer than the one before d
		start := d.Start
		if text = text[:0]; start > 0 {
			text, start = append(text, clause...), start-len(clause)
		}
		isHidden := !r.view.has(d)
		if isHidden && d.isFunc() {
			text = append(append(text, content[d.Start:d.Open]...), "{}"...)
		} else {
			text = append(text, content[d.Start:d.End]...)
		}
		part, err := parseAt(file.FileStart+token.Pos(start), text)
		if err != nil {
			return err
		}
		if d.Start == 0 {
			file.Doc, file.Package, file.Name, file.GoVersion = part.Doc, part.Package, part.Name, part.GoVersion
		}
		file.Decls, file.Imports = append(file.Decls, part.Decls...), append(file.Imports, part.Imports...)
		if !isHidden || !d.isFunc() {
			file.Comments = append(file.Comments, part.Comments...)
		}
	}
	return nil
}

// parseAt parses text as if it began at a position, which must be above 1.
func parseAt(start token.Pos, text []byte) (*ast.File, error) {
	fset := token.NewFileSet()
	fset.AddFile("", int(start)-1, 0)
	return parser.ParseFile(fset, "", text, parser.ParseComments|parser.SkipObjectResolution)
}

// setLines lets positions in file number i be printed.
func (r *Round) setLines(i int) {
	r.hasLines[i].Do(func() {
		content := r.sources[i].Content()
		starts, offset := make([]int, 0, bytes.Count(content, []byte("\n"))+1), 0
		for line := range bytes.Lines(content) {
			starts, offset = append(starts, offset), offset+len(line)
		}
		r.fset.File(r.Syntax[i].FileStart).SetLines(starts)
	})
}

// DeclareOpaque gives a package that is yet to be type-checked its opaque types.
func (r *Round) DeclareOpaque(pkg *types.Package) {
	for name := range r.selection.opaque {
		if !r.selection.named[name] {
			pkg.Scope().Insert(typefile.Opaque(pkg, name).Obj())
		}
	}
}

// DeclareRest gives a package that has been type-checked a placeholder for each name that its syntax
// leaves out, since a fix must know which names are taken.
func (r *Round) DeclareRest(pkg *types.Package, info *types.Info) {
	placeholder := func(name string) types.Object { return types.NewVar(token.NoPos, pkg, name, types.Typ[types.Invalid]) }
	signature := types.NewSignatureType(nil, nil, nil, nil, nil, false)
	for name, declarers := range r.declarers {
		switch {
		case name == "_", name == "init", pkg.Scope().Lookup(name) != nil:
		case declarers[0].Func == name: // which an edit can remove, so a fix may come to depend on it
			pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, name, signature))
		default:
			pkg.Scope().Insert(placeholder(name))
		}
	}
	isUnread := func(file *ast.File) bool { return file.Package == file.Name.Pos() }
	if i := slices.IndexFunc(r.Syntax, isUnread); i >= 0 && info.Scopes != nil {
		for _, name := range r.next.ImportNames {
			info.Scopes[r.Syntax[i]].Insert(placeholder(name))
		}
	}
}
