// Package effects answers the questions that decide whether a rewrite keeps behaviour.
//
//	May this move past that?                       CanMove, CanJoin, Overtaken
//	May this evaluation be dropped or repeated?    Inert, CanRepeat
//	Who else sees this memory?                     CanShare, Unshared, Borrowed
//	May a variable or a stack frame be added?      ReachedByInitializer, IgnoresFrames
//	Does this hold in every build of the file?     Varies, MentionedElsewhere
//
// Every answer errs towards "it may not". A call of code that cannot be seen may take a lock or call
// back, and so may change any memory that is not private to the function. The package assumes a
// program without data races, in which package unsafe does not give one piece of memory two
// unrelated types, except that a string may share a buffer.
package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/support/weakmap"
)

// Analyzer provides an *Index.
var Analyzer = &analysis.Analyzer{
	Name:       "effects",
	Doc:        "index the uses of variables and the side effects of functions",
	Requires:   []*analysis.Analyzer{inspect.Analyzer, survey.Analyzer, paths.Analyzer, Builds},
	ResultType: reflect.TypeFor[*Index](),
	Run:        run,
}

// An Index answers for one package. It does its work on demand and is safe for concurrent use.
type Index struct {
	pkg     *types.Package
	info    *types.Info
	root    inspector.Cursor
	builds  *builds
	paths   *paths.Paths
	survey  *survey.Survey
	users   *survey.Table // see noteUsers
	changes *survey.Table // the package-level variables that are written or addressed

	decls   func() []inspector.Cursor      // at top level, by position
	objects weakmap.Map[ast.Node, objects] // of each
	owners  sync.Map                       // *types.Var to the result of ownedUntil
	mu      sync.Mutex
	callees map[callee]summary // guarded by mu
	asker   token.Pos          // likewise: for whom callees are summarized, unless for each other
	sketch  io.Writer          // likewise: set while a function is outlined
	borrows sync.Map           // borrowKey to bool
}

func run(pass *analysis.Pass) (any, error) {
	x := &Index{
		pkg: pass.Pkg, info: pass.TypesInfo, callees: map[callee]summary{},
		root:   pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(),
		builds: pass.ResultOf[Builds].(*builds),
		paths:  pass.ResultOf[paths.Analyzer].(*paths.Paths),
		survey: pass.ResultOf[survey.Analyzer].(*survey.Survey),
	}
	x.builds.elsewhere = x.survey.OtherFiles(x.builds.elsewhere)
	x.decls = sync.OnceValue(x.sortDecls)
	x.survey.Outlines(x.outline)
	x.changes = x.survey.Table("changed variables", x.noteChanges)
	x.users = x.survey.Table("users", x.noteUsers)
	return x, nil
}

// Var returns the variable that e names, or nil if e is anything else, such as a field.
func (x *Index) Var(e ast.Expr) *types.Var {
	if v, ok := typed.Object(x.info, e).(*types.Var); ok && !v.IsField() {
		return v
	}
	return nil
}

// Builtin returns the name of the built-in function that e calls, or "".
func (x *Index) Builtin(e ast.Expr) string { return typed.Builtin(x.info, e) }

// Core returns the underlying type of e, or the one that all types of its type parameter share.
// It returns nil if there is none.
func (x *Index) Core(e ast.Expr) types.Type { return core(x.info.TypeOf(e)) }

func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if t = typed.Core(t); is.TypeParam(t) {
		return nil
	}
	return t
}
