package driver

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/finding"
)

// A unit is a package with its syntax. It lives only while a worker has it.
type unit struct {
	suite     *suite
	base      analysis.Pass // what all passes share
	files     []File
	content   map[string][]byte   // of the parsed files
	generated []string            // by cgo
	visible   map[string]*exports // by path: the packages whose objects this one can meet

	errors   []Error
	illTyped bool // checks cannot run
	usable   bool // its declarations are sound, so importers can go on

	facts   factSet
	results onceMap[*analysis.Analyzer, outcome[any]]
}

// check parses and type-checks n, whose imports are ready.
func (r *run) check(n *node) *unit {
	u := &unit{suite: r.suite, content: map[string][]byte{}, illTyped: true}
	u.base = analysis.Pass{
		Fset: token.NewFileSet(), TypesSizes: r.sizes, Module: n.module(), OtherFiles: n.otherFiles(),
		Report: func(analysis.Diagnostic) {},
		ReadFile: func(name string) ([]byte, error) {
			if content, ok := u.content[name]; ok {
				return content, nil
			}
			return readSource(r.tool.overlay, name)
		},
	}
	if err := r.ctx.Err(); err != nil {
		u.fail(err)
		return u
	}
	imported := make(chan error, 1)
	go func() {
		var err error
		u.visible, err = r.visibleTo(n)
		imported <- err
	}()
	r.parse(n, u)
	if err := cmp.Or(<-imported, r.ctx.Err()); err != nil {
		u.fail(err)
	}
	if u.errors == nil {
		r.typeCheck(n, u)
	}
	return u
}

func (u *unit) fail(err error) {
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			u.errors = append(u.errors, errorAt(e.Pos, e.Msg))
		}
	} else if e := (Error{Message: err.Error()}); !slices.Contains(u.errors, e) {
		u.errors = append(u.errors, e)
	}
}

func errorAt(pos token.Position, message string) Error {
	at := finding.Position{Line: pos.Line, Column: pos.Column}
	return Error{finding.Span{File: pos.Filename, Start: at, End: at}, message}
}

// parse reads the files of n again, because the run kept only their hashes.
func (r *run) parse(n *node, u *unit) {
	names := n.goFiles()
	var cgoErr error
	if n.runsCgo() {
		if u.generated, cgoErr = r.runCgo(n); cgoErr == nil {
			names = n.inDir(n.GoFiles, u.generated)
		}
	}
	for _, name := range slices.Concat(n.goFiles(), names) {
		if _, done := u.content[name]; done {
			continue
		}
		content, err := readSource(r.tool.overlay, name)
		if err != nil {
			u.fail(err)
			return
		}
		u.content[name] = content
	}
	if n.mutable {
		for _, name := range n.goFiles() {
			file := File{name, Sum(u.content[name])}
			u.files = append(u.files, file)
			if file.Hash != r.sources.file(name).content {
				r.unsteady.Store(true)
			}
		}
	}
	u.parseFiles(names)
	if cgoErr != nil && u.errors == nil {
		u.fail(cgoErr)
	}
}

// parseFiles parses in parallel, yet gives positions the order of the files, so that an analyzer
// that sorts by position gets the same order every time.
func (u *unit) parseFiles(names []string) {
	bases := map[string]int{}
	next := 1
	for _, name := range names {
		bases[name] = next
		next += len(u.content[name]) + 1
	}
	type parsed struct {
		syntax *ast.File
		file   *token.File
		err    error
	}
	for _, p := range inParallel(names, func(name string) parsed {
		fset := token.NewFileSet()
		if base := bases[name]; base > 1 {
			fset.AddFile("", base-1, 0)
		}
		content := u.content[name]
		if content == nil {
			content = []byte{} // or the parser would read the file
		}
		syntax, err := parser.ParseFile(fset, name, content, parser.ParseComments|parser.SkipObjectResolution)
		return parsed{syntax, fset.File(syntax.FileStart), err}
	}) {
		if p.err != nil {
			u.fail(p.err)
		}
		u.base.Files = append(u.base.Files, p.syntax)
		u.base.Fset.AddExistingFiles(p.file)
	}
}

func (r *run) typeCheck(n *node, u *unit) {
	var faults []types.Error
	config := &types.Config{
		Importer:    importer{n, u.visible},
		Sizes:       r.sizes,
		GoVersion:   Language(r.tool.vars["GOVERSION"]),
		FakeImportC: n.usesCgo() && !n.runsCgo(),
		Error:       func(err error) { faults = append(faults, err.(types.Error)) },
	}
	if u.base.Module != nil {
		config.GoVersion = u.base.Module.GoVersion
	}
	size := u.base.Fset.Base()
	if !n.mutable {
		size -= dropTables(u.base.Files)
	}
	u.base.Pkg, u.base.TypesInfo = types.NewPackage(n.path(), n.Name), newInfo(size, n.root)
	_ = types.NewChecker(config, u.base.Fset, u.base.Pkg, u.base.TypesInfo).Files(u.base.Files) // Error has them all
	if config.FakeImportC {
		dropDecls(u.base.Files, usesOfC(u.base.TypesInfo))
		u.usable = true
		return
	}
	u.illTyped, u.usable = faults != nil, true
	var unsound []token.Pos
	for _, fault := range faults {
		e := errorAt(u.base.Fset.Position(fault.Pos), fault.Msg)
		if strings.HasPrefix(fault.Msg, "\t") && u.errors != nil { // continues the one before
			e.Message = strings.TrimSpace(e.Message)
			u.errors[len(u.errors)-1].Message += "\n\t" + e.Error()
			continue
		}
		u.errors = append(u.errors, e)
		if inBody(u.base.Files, fault.Pos) {
			unsound = append(unsound, fault.Pos)
		} else if !fault.Soft {
			u.usable = false
		}
	}
	dropDecls(u.base.Files, unsound)
}

// newInfo sizes its maps for typical source of so many bytes, which spares most of their growth.
func newInfo(size int, scopes bool) *types.Info {
	info := &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/20),
		Defs:         make(map[*ast.Ident]types.Object, size/200),
		Uses:         make(map[*ast.Ident]types.Object, size/40),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/250),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		FileVersions: map[*ast.File]string{},
	}
	if scopes {
		info.Scopes = map[ast.Node]*types.Scope{}
	}
	return info
}

type importer struct {
	from    *node
	visible map[string]*exports
}

func (im importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if e := im.visible[withoutVariant(cmp.Or(im.from.ImportMap[path], path))]; e != nil {
		return e.pkg, nil
	}
	return nil, errors.New("go list did not find it")
}

func (n *node) module() *analysis.Module {
	m := n.Module
	if m == nil {
		return nil
	}
	const withoutGoLine = "1.16"
	return &analysis.Module{
		Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoMod: m.GoMod,
		GoVersion: "go" + cmp.Or(m.GoVersion, withoutGoLine),
	}
}
