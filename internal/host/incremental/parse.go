package incremental

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
)

// Parse starts a round that is not whole. Its syntax has the view, and without their bodies the
// other declarations that the type checker needs for it. All keep their positions. A file that has
// none of them is not read, and is empty but for the name of the package.
func (u *Update) Parse(fset *token.FileSet, packageName string) (*Round, error) {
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
	err := (&selection{Round: r, taken: map[*Decl]bool{}, named: set{}, opened: map[int]bool{}}).parse()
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

// A selection gathers the Decls of a round. It goes by names alone, and so errs towards more.
type selection struct {
	*Round
	taken   map[*Decl]bool
	named   set
	opened  map[int]bool    // the files of which something was taken
	pending map[int][]*Decl // by file, what is taken but not parsed
}

func (s *selection) parse() error {
	s.pending = map[int][]*Decl{}
	for i, f := range s.files {
		// One signature can show that all of a file supports tests.
		needsSignatures := f.ImportsTesting && slices.ContainsFunc(f.Decls, func(d *Decl) bool { return s.focus[d.ID] })
		for _, d := range f.Decls {
			if s.view.has(d) || needsSignatures || s.lacksAPI() {
				s.take(located{d, i})
			}
		}
	}
	for _, name := range s.redeclared {
		s.mention(name)
	}
	for len(s.pending) > 0 {
		wave := s.pending
		s.pending = map[int][]*Decl{}
		names, errs := make([][]string, len(s.files)), make([]error, len(s.files))
		var wg sync.WaitGroup
		for i, decls := range wave {
			wg.Go(func() { names[i], errs[i] = s.parseDecls(i, decls) })
		}
		wg.Wait()
		if err := errors.Join(errs...); err != nil {
			return err
		}
		for _, name := range slices.Concat(names...) {
			s.mention(name)
		}
	}
	return nil
}

func (s *selection) mention(name string) {
	if declarers := s.declarers[name]; declarers != nil && !s.named[name] {
		s.named[name] = true
		for _, d := range declarers {
			s.take(d)
		}
	}
}

func (s *selection) take(d located) {
	if f := s.files[d.file]; !s.opened[d.file] {
		s.opened[d.file] = true
		for _, preamble := range f.Decls[:f.Preamble] {
			s.take(located{preamble, d.file})
		}
	}
	if !s.taken[d.Decl] {
		s.taken[d.Decl], s.pending[d.file] = true, append(s.pending[d.file], d.Decl)
	}
}

// parseDecls adds some Decls to the syntax of file number i. It returns the package-level names that
// they may mention.
func (r *Round) parseDecls(i int, decls []*Decl) (names []string, err error) {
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
			return nil, err
		}
		if d.Start == 0 {
			file.Doc, file.Package, file.Name, file.GoVersion = part.Doc, part.Package, part.Name, part.GoVersion
		}
		file.Decls, file.Imports = append(file.Decls, part.Decls...), append(file.Imports, part.Imports...)
		if !isHidden || !d.isFunc() {
			file.Comments = append(file.Comments, part.Comments...)
		}
		for _, decl := range part.Decls {
			mentions(decl, r.Hides(decl), func(name string) {
				if r.declarers[name] != nil {
					names = append(names, name)
				}
			})
		}
	}
	return names, nil
}

// parseAt parses text as if it began at a position, which must be above 1.
func parseAt(start token.Pos, text []byte) (*ast.File, error) {
	fset := token.NewFileSet()
	fset.AddFile("", int(start)-1, 0)
	return parser.ParseFile(fset, "", text, parser.ParseComments|parser.SkipObjectResolution)
}

// mentions visits the names that decl may look up. Of a hidden one, the type checker gets neither
// the bodies of func literals nor those elements of composite literals that no type depends on.
func mentions(decl ast.Decl, isHidden bool, visit func(name string)) {
	group, _ := decl.(*ast.GenDecl)
	isEmptied := isHidden && group != nil && group.Tok == token.VAR
	var walk func(ast.Node) bool
	only := func(n ast.Expr) bool {
		if n != nil {
			ast.Inspect(n, walk)
		}
		return false
	}
	walk = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if n.Name != "_" && !isNameOf(decl, n) {
				visit(n.Name)
			}
		case *ast.SelectorExpr:
			return only(n.X)
		case *ast.Field:
			return only(n.Type)
		case *ast.BlockStmt:
			return !isEmptied
		case *ast.CompositeLit:
			if array, _ := n.Type.(*ast.ArrayType); isEmptied && (array == nil || !is.A[*ast.Ellipsis](array.Len)) {
				return only(n.Type)
			}
		}
		return true
	}
	ast.Inspect(decl, walk)
}

func isNameOf(decl ast.Decl, name *ast.Ident) bool {
	fn, ok := decl.(*ast.FuncDecl)
	return ok && fn.Name == name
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
