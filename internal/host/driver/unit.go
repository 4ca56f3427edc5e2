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
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/skeleton"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/incremental"
)

// An input is what the analysis of a package starts from.
type input struct {
	files   []File
	names   []string          // of the Go files to parse
	content map[string][]byte // of the files that were read
	err     error             // in reading them
	cgoErr  error

	// imports waits for the packages whose objects this one can meet, and returns them by path.
	imports func() (map[string]*exports, error)
}

// A unit is a package with its syntax. It lives only while a worker has it.
type unit struct {
	*input
	suite    *suite
	settings *settings.Resolver
	extras   finding.Extras
	base     analysis.Pass // what all passes share
	visible  map[string]*exports
	round    *incremental.Round // nil if no record is kept
	survey   *survey.Survey
	skeleton *skeleton.Package // of a lazy package

	// learn returns a fact that the partial summary of a dependency lacks.
	learn func(s *summary, key factKey, name string) []byte

	errors   []Error
	faults   []token.Pos // of the type errors
	illTyped bool        // checks cannot run
	usable   bool        // its declarations are sound, so importers can go on

	hidesTests bool // from its api
	api        *api
	facts      factSet
	results    onceMap[*analysis.Analyzer, outcome[any]]
}

func (r *run) newUnit(n *node, in *input) *unit {
	u := &unit{input: in, suite: r.suite, settings: r.settings, extras: n.extras, hidesTests: n.hidesTests, illTyped: true}
	u.learn = func(s *summary, key factKey, name string) []byte {
		owner := r.resolve(n, s.Path)
		return r.learn(cmp.Or(owner.twin, owner), s, key, name)
	}
	u.base = analysis.Pass{
		Fset: token.NewFileSet(), TypesSizes: r.sizes, Module: n.module(), OtherFiles: n.otherFiles(),
		Report: func(analysis.Diagnostic) {},
		ReadFile: func(name string) ([]byte, error) {
			if content, ok := in.content[name]; ok {
				return content, nil
			}
			return readSource(r.tool.overlay, name)
		},
	}
	for _, name := range r.sources.unsaved[n.Dir] {
		if is.TestFileName(name) || !slices.Contains(in.names, name) {
			u.base.IgnoredFiles = append(u.base.IgnoredFiles, name)
		}
	}
	return u
}

// check parses and type-checks n, whose imports are ready. Unless update is nil, that is its whole round.
func (r *run) check(n *node, in *input, update *incremental.Update) *unit {
	u := r.newUnit(n, in)
	if err := cmp.Or(r.ctx.Err(), in.err); err != nil {
		u.fail(err)
		return u
	}
	u.parseFiles()
	if in.cgoErr != nil && u.errors == nil { // the parser words a syntax error better
		u.fail(in.cgoErr)
	}
	var err error
	if u.visible, err = in.imports(); cmp.Or(err, r.ctx.Err()) != nil {
		u.fail(cmp.Or(err, r.ctx.Err()))
	}
	if u.errors != nil {
		return u
	}
	var part *survey.Part
	if update != nil {
		u.round = update.Begin(u.base.Fset, u.base.Files)
		part = u.round.Part()
	}
	r.typeCheck(n, u)
	u.survey = survey.New(u.base.Fset, u.base.Files, u.base.Pkg, part)
	return u
}

func (u *unit) fail(err error) { u.errors = appendErrors(u.errors, err) }

func appendErrors(all []Error, err error) []Error {
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			all = append(all, errorAt(e.Pos, e.Msg))
		}
		return all
	}
	e, ok := err.(Error) // of a dependency: if it stays the same, it is printed once
	if !ok {
		e.Message = err.Error()
	}
	if slices.Contains(all, e) {
		return all
	}
	return append(all, e)
}

func errorAt(pos token.Position, message string) Error {
	at := finding.Position{Line: pos.Line, Column: pos.Column}
	return Error{finding.Span{File: pos.Filename, Start: at, End: at}, message}
}

// read reads the files of n again, because the run kept only their hashes, and starts to load its imports.
func (r *run) read(n *node) *input {
	in := &input{names: n.goFiles(), content: map[string][]byte{}}
	in.imports = sync.OnceValues(func() (map[string]*exports, error) { return r.visibleThrough(n.imports) })
	r.loading.Go(func() { in.imports() })
	var generated []string
	if n.runsCgo() {
		if generated, in.cgoErr = r.runCgo(n); in.cgoErr == nil {
			in.names = n.inDir(n.GoFiles, generated)
		}
	}
	names := in.names
	if n.mutable {
		names = slices.Concat(n.allFiles(), generated)
	}
	for _, name := range names {
		if in.content[name], in.err = readSource(r.tool.overlay, name); in.err != nil {
			return in
		}
	}
	if n.mutable {
		r.verify(n, in)
	}
	return in
}

// verify notes the hashes of what was read, and whether they are those in the key of n.
func (r *run) verify(n *node, in *input) {
	for _, file := range inParallel(n.allFiles(), func(name string) File { return File{name, Sum(in.content[name])} }) {
		if filepath.Ext(file.Name) == ".go" {
			in.files = append(in.files, file)
		}
		if file.Hash != r.sources.file(file.Name).content {
			r.unsteady.Store(true)
		}
	}
}

// parseFiles parses in parallel, yet gives positions the order of the files, so that an analyzer
// that sorts by position gets the same order every time.
func (u *unit) parseFiles() {
	bases := map[string]int{}
	next := 1
	for _, name := range u.names {
		bases[name] = next
		next += len(u.content[name]) + 1
	}
	type parsed struct {
		syntax *ast.File
		file   *token.File
		err    error
	}
	for _, p := range inParallel(u.names, func(name string) parsed {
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
