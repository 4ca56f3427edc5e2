package driver

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A unit is a package with its syntax. It lives only while a worker has it.
type unit struct {
	suite    *suite
	settings *settings.Resolver
	base     analysis.Pass // what all passes share
	files    []File
	content  map[string][]byte   // of the files that were read
	visible  map[string]*exports // by path: the packages whose objects this one can meet

	errors   []Error
	illTyped bool // checks cannot run
	usable   bool // its declarations are sound, so importers can go on

	facts   factSet
	results onceMap[*analysis.Analyzer, outcome[any]]
}

// check parses and type-checks n, whose imports are ready.
func (r *run) check(n *node) *unit {
	u := &unit{suite: r.suite, settings: r.settings, content: map[string][]byte{}, illTyped: true}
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
	var generated []string
	var cgoErr error
	if n.runsCgo() {
		if generated, cgoErr = r.runCgo(n); cgoErr == nil {
			names = n.inDir(n.GoFiles, generated)
		}
	}
	read := names
	if n.mutable {
		read = slices.Concat(n.allFiles(), generated)
	}
	for _, name := range read {
		var err error
		if u.content[name], err = readSource(r.tool.overlay, name); err != nil {
			u.fail(err)
			return
		}
	}
	if n.mutable {
		r.verify(n, u)
	}
	u.parseFiles(names)
	if cgoErr != nil && u.errors == nil { // the parser words a syntax error better
		u.fail(cgoErr)
	}
}

// verify notes the hashes of what u has read, and whether they are those in the key of n.
func (r *run) verify(n *node, u *unit) {
	for _, name := range n.allFiles() {
		file := File{name, Sum(u.content[name])}
		if filepath.Ext(name) == ".go" {
			u.files = append(u.files, file)
		}
		if file.Hash != r.sources.file(name).content {
			r.unsteady.Store(true)
		}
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
