// Package skeleton parses what a package declares, and leaves each function's body until it is needed.
//
// Most of a dependency's source is bodies that no importer calls, and tables of data. The skeleton
// of a file is cut free of them before it is parsed. A declaration that is asked for later is parsed
// whole, in a file of its own, and type-checked as a further declaration of the package with blank names.
package skeleton

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strconv"

	"github.com/perflint/perflint/internal/code/survey"
)

// A Package is the skeleton of a package's files, and a survey.Loader. It is not safe for concurrent use.
type Package struct {
	Files []*ast.File // each imports only the packages that it names

	// Check type-checks a file as a further one of the package, and reports whether it is sound.
	Check func(file *ast.File, info *types.Info, withBodies bool) bool

	fset   *token.FileSet
	nameOf func(importPath string) string
	files  []*file
	groups map[*span]*survey.Loaded // the declarations other than functions that were loaded
	size   int
}

type file struct {
	syntax  *ast.File
	source  []byte
	shifts  shifts
	imports []namedImport
	decls   []span // with the comments before each
}

// A span is a part of a file's source.
type span struct{ from, to int }

type namedImport struct {
	name string
	spec *ast.ImportSpec
}

// New returns a package without files. The function returns the name of an imported package.
func New(fset *token.FileSet, nameOf func(importPath string) string) *Package {
	return &Package{fset: fset, nameOf: nameOf, groups: map[*span]*survey.Loaded{}}
}

// Add parses the skeleton of a file. The positions in it and in the error are not those of the source.
func (p *Package) Add(name string, source []byte) error {
	text, shifts := cut(source)
	syntax, err := parser.ParseFile(p.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	f := &file{syntax: syntax, source: source, shifts: shifts}
	for _, spec := range syntax.Imports {
		if spec.Name != nil {
			f.imports = append(f.imports, namedImport{spec.Name.Name, spec})
		} else {
			f.imports = append(f.imports, namedImport{p.nameOf(ImportPath(spec)), spec})
		}
	}
	from := f.offset(syntax.Name.End()-1) + 1
	for _, decl := range syntax.Decls {
		to := f.offset(decl.End()-1) + 1
		if !isImport(decl) {
			f.decls = append(f.decls, span{from, to})
		}
		from = to
	}
	f.setImports(syntax)
	p.Files, p.files = append(p.Files, syntax), append(p.files, f)
	p.size += len(source) + skeletonWeight*len(text)
	return nil
}

// offset returns where a position of the skeleton is in the source.
func (f *file) offset(pos token.Pos) int { return f.shifts.source(int(pos - f.syntax.FileStart)) }

// declAt returns the declaration around an offset of the source, or nil.
func (f *file) declAt(offset int) *span {
	i := sort.Search(len(f.decls), func(i int) bool { return f.decls[i].to > offset })
	if i == len(f.decls) || offset < f.decls[i].from {
		return nil
	}
	return &f.decls[i]
}

// A byte of source leaves about so many in memory, as types and as summaries.
const (
	skeletonWeight = 6
	loadedWeight   = 6
)

// Size estimates the bytes of memory that the package keeps alive.
func (p *Package) Size() int { return p.size }

// ImportPath returns the path that a parsed import names.
func ImportPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the type checker reports a bad one
	return path
}

func isImport(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return ok && group.Tok == token.IMPORT
}

// setImports gives syntax those imports of f that it may use, and no others.
func (f *file) setImports(syntax *ast.File) {
	syntax.Decls, syntax.Imports = slices.DeleteFunc(syntax.Decls, isImport), nil
	group := &ast.GenDecl{TokPos: syntax.Package, Tok: token.IMPORT, Rparen: syntax.Package}
	use := func(name string) {
		for _, i := range f.imports {
			if i.name == name && !slices.Contains(syntax.Imports, i.spec) {
				group.Specs, syntax.Imports = append(group.Specs, i.spec), append(syntax.Imports, i.spec)
			}
		}
	}
	use(".")
	ast.Inspect(syntax, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok && (selector.Sel.IsExported() || qualifier.Name == "C") {
				use(qualifier.Name)
			}
		}
		return len(syntax.Imports) < len(f.imports)
	})
	syntax.Decls = slices.Insert(syntax.Decls, 0, ast.Decl(group))
}

func (p *Package) fileOf(obj types.Object) *file {
	return p.files[sort.Search(len(p.files), func(i int) bool { return p.files[i].syntax.FileEnd > obj.Pos() })]
}

// Load implements survey.Loader. It keeps no function.
func (p *Package) Load(obj types.Object) *survey.Loaded {
	fn, isFunc := obj.(*types.Func)
	if isFunc && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		return nil
	}
	f := p.fileOf(obj)
	decl := f.declAt(f.offset(obj.Pos()))
	if isFunc {
		return p.load(f, f.alone(decl), true)
	}
	loaded, tried := p.groups[decl]
	if !tried {
		loaded = p.load(f, Of(f.alone(decl)), false)
		p.groups[decl] = loaded
	}
	return loaded
}

// directive starts the only comments that are of interest.
var directive = []byte("//go:")

// alone returns the text of a file that has only one declaration.
func (f *file) alone(decl *span) []byte {
	text := f.source[decl.from:decl.to]
	if start := headerEnd(text); start > 0 && !bytes.Contains(text[:start], directive) {
		return slices.Concat([]byte("package "+f.syntax.Name.Name+"\n"), text[start:])
	}
	return slices.Concat([]byte("package "+f.syntax.Name.Name), text)
}

// Writers implements survey.Loader.
func (p *Package) Writers(v types.Object) (writers []*survey.Loaded) {
	name, home := []byte(v.Name()), p.fileOf(v)
	for _, f := range p.files {
		for at := 0; ; {
			i := bytes.Index(f.source[at:], name)
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(name)
			decl, declares := f.declAt(start), f == home && start == f.offset(v.Pos())
			if decl == nil || declares || !mayBeWritten(f.source[decl.from:start], f.source[at:]) {
				continue
			}
			if loaded := p.load(f, f.alone(decl), true); loaded != nil {
				writers = append(writers, loaded)
			}
			at = decl.to
		}
	}
	return writers
}

// mayBeWritten judges a name by the text around it. A comment there may hide anything.
func mayBeWritten(before, after []byte) bool {
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	if text := bytes.TrimLeft(line, space); bytes.HasPrefix(text, []byte("//")) && !bytes.ContainsAny(text, "`*") {
		return false // it is in a comment itself
	}
	before, after = bytes.TrimRight(before, space+"("), bytes.TrimLeft(after, " \t)")
	last := before[bytes.LastIndexByte(before, '\n')+1:]
	switch {
	case bytes.HasSuffix(last, []byte("&")) && !bytes.HasSuffix(last, []byte("&&")):
		return true
	case bytes.HasSuffix(last, []byte("*/")), bytes.Contains(last, []byte("//")) && bytes.Contains(last, []byte("&")):
		return true
	case bytes.HasPrefix(after, []byte("==")):
		return false
	}
	return bytes.IndexAny(after[:min(len(after), 1)], "=,") == 0 || bytes.HasPrefix(after, []byte("/*"))
}

// load parses and checks a declaration of f, and returns nil if it has errors.
func (p *Package) load(f *file, text []byte, withBodies bool) *survey.Loaded {
	p.size += loadedWeight * len(text)
	mode := parser.SkipObjectResolution
	if bytes.Contains(text, directive) {
		mode |= parser.ParseComments
	}
	syntax, err := parser.ParseFile(p.fset, "", text, mode)
	defer p.fset.RemoveFile(p.fset.File(syntax.FileStart))
	if err != nil {
		return nil
	}
	syntax.GoVersion = f.syntax.GoVersion
	loaded := &survey.Loaded{Decl: syntax.Decls[0], File: syntax}
	loaded.Info, loaded.Recycle = newInfo(len(text))
	f.setImports(syntax)
	restore := disguise(loaded.Decl)
	if !p.Check(syntax, loaded.Info, withBodies) {
		return nil
	}
	restore()
	if decl, ok := loaded.Decl.(*ast.FuncDecl); ok {
		blank := loaded.Info.Defs[decl.Name].(*types.Func)
		loaded.Info.Defs[decl.Name] = types.NewFunc(blank.Pos(), blank.Pkg(), decl.Name.Name, blank.Signature())
	}
	return loaded
}

// disguise blanks the names that decl declares, because the skeleton has declared them already.
func disguise(decl ast.Decl) (restore func()) {
	names := map[*ast.Ident]string{}
	blank := func(list ...*ast.Ident) {
		for _, name := range list {
			names[name], name.Name = name.Name, "_"
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		blank(decl.Name)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				blank(spec.Names...)
			case *ast.TypeSpec:
				blank(spec.Name)
				// A checker follows a bare name to its declaration, and fails if another checker had that.
				spec.Type = &ast.ParenExpr{Lparen: spec.Type.Pos(), X: spec.Type, Rparen: spec.Type.End()}
			}
		}
	}
	return func() {
		for name, original := range names {
			name.Name = original
		}
	}
}
