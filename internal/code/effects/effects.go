// Package effects answers the questions that decide whether a rewrite keeps behaviour: how a
// variable is used, what evaluating an expression does, which memory a statement can write, and
// where control can leave a loop.
//
// Every answer errs towards "it may". The package assumes a program without data races, in which
// package unsafe does not give one piece of memory two unrelated types.
package effects

import (
	"go/ast"
	"go/types"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Analyzer provides an *Index.
var Analyzer = &analysis.Analyzer{
	Name:       "effects",
	Doc:        "index the uses of variables and the side effects of functions",
	Requires:   []*analysis.Analyzer{inspect.Analyzer},
	ResultType: reflect.TypeFor[*Index](),
	Run: func(pass *analysis.Pass) (any, error) {
		return New(pass.Pkg, pass.TypesInfo, pass.ResultOf[inspect.Analyzer].(*inspector.Inspector)), nil
	},
}

// An Index answers for one package. It does its work on demand and is safe for concurrent use.
type Index struct {
	pkg  *types.Package
	info *types.Info
	root inspector.Cursor

	objects func() map[types.Object]*object
	gotos   func() map[ast.Node]bool
	owners  sync.Map // *types.Var to the result of ownedUntil
	mu      sync.Mutex
	callees map[types.Object]summary // guarded by mu
	borrows sync.Map                 // *types.Var, a parameter, to bool
}

// New returns the index of a type-checked package.
func New(pkg *types.Package, info *types.Info, in *inspector.Inspector) *Index {
	x := &Index{pkg: pkg, info: info, root: in.Root(), callees: map[types.Object]summary{}}
	x.objects = sync.OnceValue(x.indexObjects)
	x.gotos = sync.OnceValue(x.indexGotos)
	return x
}

// Var returns the variable that e names, or nil if e is anything else, such as a field.
func (x *Index) Var(e ast.Expr) *types.Var {
	if v, ok := typed.Object(x.info, e).(*types.Var); ok && !v.IsField() {
		return v
	}
	return nil
}

// Builtin returns the name of the built-in function that e calls, or "".
func (x *Index) Builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
			if builtin, ok := x.info.Uses[id].(*types.Builtin); ok {
				return builtin.Name()
			}
		}
	}
	return ""
}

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
