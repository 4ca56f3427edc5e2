// Package survey is how the analysis of one declaration learns about the bodies of the others.
//
// After an edit, perflint's driver analyses a few declarations of a package and reuses the findings
// of the rest. That is right only if it knows what each finding rests on. It assumes the declaration's
// own text, the declarations that this leads to by name, the methods and constants of their types,
// which package-level names are taken, and the facts about the functions that it refers to. Other
// declarations may be missing, from imported packages too, and of a type that only the signature of an
// unused method names there may be just the name. Anything more must come through a [Survey]:
//
//   - the body of a callee, from [Survey.Body] or after [Survey.Read];
//   - what follows from the bodies that a call leads to, after [Survey.Follow];
//   - anything about a function that the declaration does not name, after [Survey.Depend];
//   - what the whole package does with something, from a [Table];
//   - what else the imported packages declare, from [Survey.OfImports];
//   - what the tests and the files of other builds hold, from [Survey.OtherFiles].
//
// After [Survey.Need], a finding may also show what it points at in a callee: it is made anew when
// that changes. The body of any other callee may be left out: see [Survey.Hides].
//
// Other hosts analyse whole packages, and there a Survey is only an index.
package survey

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Analyzer provides a *Survey. It does its work on demand, so it is free for dependencies.
var Analyzer = &analysis.Analyzer{
	Name:       "survey",
	Doc:        "index what declarations know of each other",
	ResultType: reflect.TypeFor[*Survey](),
	Run:        func(pass *analysis.Pass) (any, error) { return New(pass.Fset, pass.Files, pass.Pkg, nil), nil },
}

// A Survey answers for one package. It is safe for concurrent use.
type Survey struct {
	Loader Loader // nil unless this is a dependency whose bodies are loaded on demand

	fset  *token.FileSet
	pkg   *types.Package
	part  *Part
	decls func() []ast.Decl // by position

	funcKeys sync.Map // from *types.Func to its Key, which is slow to spell

	mu         sync.Mutex
	tables     map[string]*Table
	read       map[Dependency]bool
	needed     []*types.Func
	follows    map[Dependency]bool
	depends    []Dependency
	claims     []Claim
	outline    func(*types.Func) string
	otherFiles func(question string) bool
	answers    map[string]bool // of otherFiles
	everything bool

	importAnswers map[string]bool
	lacksImports  bool
}

// A Part is the share of a package that one analysis is to cover.
type Part struct {
	Covers func(token.Pos) bool                          // reports whether the declaration there belongs to it
	Shows  func(token.Pos) bool                          // and whether its findings are asked for now
	Notes  func(table, key string, detail Detail) []Note // of the other declarations
	Hides  func(*types.Func) bool                        // nil if no body is left out

	// Answers are those that OtherFiles gave before. If the files have changed, all are asked again.
	Answers      map[string]bool
	FilesChanged bool

	ImportAnswers map[string]bool // that OfImports gave before
	ImportsCut    bool            // the imported packages have only the members that are used
}

// New returns the survey of part of a package, or of all of it if part is nil.
func New(fset *token.FileSet, files []*ast.File, pkg *types.Package, part *Part) *Survey {
	s := &Survey{fset: fset, pkg: pkg, part: part, tables: map[string]*Table{}, read: map[Dependency]bool{}, follows: map[Dependency]bool{}, answers: map[string]bool{}}
	if s.importAnswers = map[string]bool{}; part != nil {
		maps.Copy(s.importAnswers, part.ImportAnswers)
	}
	s.decls = sync.OnceValue(func() (decls []ast.Decl) {
		for _, file := range files {
			decls = append(decls, file.Decls...)
		}
		slices.SortFunc(decls, func(a, b ast.Decl) int { return cmp.Compare(a.Pos(), b.Pos()) })
		return decls
	})
	return s
}

// Covers reports whether this analysis is for the declaration at pos. What is found or noted in any
// other is thrown away, so a walk may skip those.
func (s *Survey) Covers(pos token.Pos) bool { return s.part == nil || s.part.Covers(pos) }

// Shows reports whether the findings at pos are asked for now. Any others are only kept for later.
func (s *Survey) Shows(pos token.Pos) bool { return s.part == nil || s.part.Shows(pos) }

// Nodes visits the nodes of the given types in the declarations that s covers, as a Table needs.
func (s *Survey) Nodes(root inspector.Cursor, types ...ast.Node) iter.Seq[inspector.Cursor] {
	return func(yield func(inspector.Cursor) bool) {
		for file := range root.Children() {
			for decl := range file.Children() {
				if !is.A[ast.Decl](decl.Node()) || !s.Covers(decl.Node().Pos()) {
					continue
				}
				for c := range decl.Preorder(types...) {
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

// Body returns the declaration of a callee, or nil unless this package declares it with a body.
func (s *Survey) Body(fn *types.Func) *ast.FuncDecl { return s.BodyFor(token.NoPos, fn) }

// BodyFor is to Body as ReadFor is to Read.
func (s *Survey) BodyFor(asker token.Pos, fn *types.Func) *ast.FuncDecl {
	if fn == nil || fn.Pkg() != s.pkg {
		return nil
	}
	s.ReadFor(asker, fn)
	decl, ok := s.declAt(fn.Pos()).(*ast.FuncDecl)
	if !ok || decl.Name.Pos() != fn.Pos() || decl.Body == nil {
		return nil
	}
	return decl
}

// Read records that the callers of fn may depend on all of its body.
func (s *Survey) Read(fn *types.Func) { s.ReadFor(token.NoPos, fn) }

// ReadFor records that only the findings of the declaration at asker do, which need not call fn.
// What is learned must not be remembered for another. This keeps edits of fn cheap.
func (s *Survey) ReadFor(asker token.Pos, fn *types.Func) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.read[Dependency{asker, fn.Origin()}] = true
}

// Hides reports whether obj is a function of this package whose body is left out. Its facts, exported
// or not, are imported as from another package. If the body is asked for, the analysis is repeated.
func (s *Survey) Hides(obj types.Object) bool {
	fn, isFunc := obj.(*types.Func)
	return isFunc && fn != nil && s.part != nil && s.part.Hides != nil && fn.Pkg() == s.pkg && s.part.Hides(fn.Origin())
}

// Need records that a finding may point into the body of fn.
func (s *Survey) Need(fn *types.Func) {
	if s.Hides(fn) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.needed = append(s.needed, fn.Origin())
	}
}

// A Description is what the callers of a function, or the users of a variable, learn of it here.
type Description struct {
	Object types.Object
	Fact   analysis.Fact

	Inlined bool        // callers in this package need more of it than Fact tells
	Via     *types.Func // the callee into which a finding about a call would lead on; may be nil
}

// A Describer is the result of an analyzer whose facts come from the bodies of functions.
type Describer interface {
	// Describe tells of each function that the survey covers, exported or not.
	Describe(tell func(Description)) error
}

// A Dependency ties the declaration at Pos to Func.
type Dependency struct {
	Pos  token.Pos
	Func *types.Func
}

// Depend records that the declaration at pos depends on a function that it need not name, such as
// the method behind an interface call.
func (s *Survey) Depend(pos token.Pos, fn *types.Func) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.depends = append(s.depends, Dependency{pos, fn.Origin()})
}

// Follow records that the declaration at pos depends on the outline of fn, and on those that this
// leads to. Follow each of them in turn, with NoPos; the callers between depend on nothing.
func (s *Survey) Follow(pos token.Pos, fn *types.Func) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.follows[Dependency{pos, fn.Origin()}] = true
}

// Outlines tells the survey how to describe all that Follow learns from one body. An empty outline
// stands for all of the body.
func (s *Survey) Outlines(outline func(*types.Func) string) { s.outline = outline }

// Outline returns the outline of a function that has a body. Call it before Log.
func (s *Survey) Outline(fn *types.Func) string {
	if s.outline == nil {
		return ""
	}
	return s.outline(fn)
}

// Followed returns the functions that were followed so far.
func (s *Survey) Followed() map[*types.Func]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	followed := map[*types.Func]bool{}
	for d := range s.follows {
		followed[d.Func] = true
	}
	return followed
}

// A Claim says that the declaration at Pos wants something of which the package has only one.
type Claim struct {
	Pos token.Pos
	Key string
}

// Claim records that a fix in the declaration at pos would like a package-level name, or that name
// with a number. Declarations that claim the same one are always analysed together.
func (s *Survey) Claim(pos token.Pos, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.claims = append(s.claims, Claim{pos, ClaimKey(name)})
}

// ClaimKey returns the Key of a Claim to name.
func ClaimKey(name string) string { return strings.TrimRight(name, "0123456789") }

// OtherFiles returns answer, through which an analyzer learns what the package's tests and its files
// for other builds hold. The survey remembers the answers, so that those files need seldom be read.
func (s *Survey) OtherFiles(answer func(question string) bool) func(question string) bool {
	s.otherFiles = answer
	return s.askOtherFiles
}

func (s *Survey) askOtherFiles(question string) bool {
	answer, known := false, false
	if s.part != nil && !s.part.FilesChanged {
		answer, known = s.part.Answers[question]
	}
	if !known {
		answer = s.otherFiles(question)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[question] = answer
	return answer
}

// OfImports returns what answer says, which may look at all members of the packages that this one
// imports. The survey remembers it, so that those need seldom be loaded.
func (s *Survey) OfImports(question string, answer func() bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.importAnswers[question]; !known {
		s.importAnswers[question] = answer()
		s.lacksImports = s.part != nil && s.part.ImportsCut
	}
	return s.importAnswers[question]
}

// LacksImports reports whether OfImports may have given a wrong answer, for want of those members.
// Call it when all analyzers are done.
func (s *Survey) LacksImports() bool { return s.lacksImports }

// Everything records that some finding may depend on any body. Each edit then costs the whole package.
func (s *Survey) Everything() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.everything = true
}

func (s *Survey) declAt(pos token.Pos) ast.Decl { return typed.NodeAt(s.decls(), pos) }

func (s *Survey) fileName(pos token.Pos) string { return s.fset.File(pos).Name() }

func (s *Survey) inTestFile(pos token.Pos) bool {
	return is.TestFileName(s.fileName(pos))
}
