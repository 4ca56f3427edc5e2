package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// Builds tells importers which declarations of a package differ between builds. It reads no
// function body.
var Builds = &analysis.Analyzer{
	Name:       "builds",
	Doc:        "find the declarations that differ between builds",
	Requires:   []*analysis.Analyzer{survey.Analyzer},
	FactTypes:  []analysis.Fact{new(Variation)},
	ResultType: reflect.TypeFor[*builds](),
	Run: func(pass *analysis.Pass) (any, error) {
		b := newBuilds(pass)
		if b.loader == nil {
			for _, name := range pass.Pkg.Scope().Names() {
				b.ExportFact(pass.Pkg.Scope().Lookup(name))
			}
		}
		return b, nil
	},
}

// A Variation says what may be different about a package-level object in another build.
type Variation struct {
	Declaration bool // its type or value
	Methods     bool // which exported methods it has
}

// AFact marks Variation as an analysis.Fact.
func (*Variation) AFact() {}

func (*Variation) String() string { return "varies" }

type builds struct {
	pass        *analysis.Pass
	loader      survey.Loader
	elsewhere   func(entry string) bool // looks in the outline of the tests and the other builds
	otherBuilds func() otherFiles
	globals     func() globals
	derived     sync.Map // types.Object to bool
}

// globals indexes the package-level declarations of this build.
type globals struct {
	constrained map[*token.File]bool
	definitions map[types.Object]ast.Expr
}

func newBuilds(pass *analysis.Pass) *builds {
	b := &builds{pass: pass, loader: pass.ResultOf[survey.Analyzer].(*survey.Survey).Loader}
	others := sync.OnceValue(func() otherFiles { return readOtherFiles(pass, true) })
	b.elsewhere = func(entry string) bool { return others().has(entry) }
	b.otherBuilds = sync.OnceValue(func() otherFiles { return readOtherFiles(pass, false) })
	b.globals = sync.OnceValue(func() globals {
		g := globals{map[*token.File]bool{}, map[types.Object]ast.Expr{}}
		for _, file := range pass.Files {
			g.constrained[pass.Fset.File(file.Package)] = Constrained(pass.Fset, file)
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.GenDecl); ok {
					for name, e := range definitions(decl) {
						g.definitions[pass.TypesInfo.Defs[name]] = e
					}
				}
			}
		}
		return g
	})
	return b
}

// definitions pairs the names in decl with the expressions that decide their types, and for
// constants their values.
func definitions(decl *ast.GenDecl) iter.Seq2[*ast.Ident, ast.Expr] {
	return func(yield func(*ast.Ident, ast.Expr) bool) {
		var values []ast.Expr // a constant may repeat those above it
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if !yield(spec.Name, spec.Type) {
					return
				}
			case *ast.ValueSpec:
				if decl.Tok == token.VAR && spec.Type != nil {
					values = []ast.Expr{spec.Type}
				} else if len(spec.Values) > 0 {
					values = spec.Values
				}
				for i, name := range spec.Names {
					if len(values) > 0 && !yield(name, values[min(i, len(values)-1)]) {
						return
					}
				}
			}
		}
	}
}

// ExportFact exports the variation of obj, if importers can meet it.
func (b *builds) ExportFact(obj types.Object) {
	inModule := b.pass.Module != nil && b.pass.Module.Path != ""
	isType := is.A[*types.TypeName](obj)
	if !inModule && is.Standard(b.pass.Pkg.Path()) || !isType && !obj.Exported() {
		return
	}
	v := Variation{Declaration: b.mayVary(obj)}
	v.Methods = isType && !v.Declaration && (b.otherBuilds().has(extended+obj.Name()) || b.hasConstrainedMethod(obj))
	if v != (Variation{}) {
		b.pass.ExportObjectFact(obj, &v)
	}
}

// imported returns the variation of an object of another package. The standard library has the
// same API in every build, but for package syscall and the values of some constants.
func (b *builds) imported(obj types.Object) (v Variation) {
	if !is.Global(obj) {
		return v
	}
	switch obj.Pkg().Path() {
	case "syscall":
		v.Declaration = obj.Name() != "Errno" && obj.Name() != "Signal"
	case "os", "path/filepath", "runtime":
		v.Declaration = is.A[*types.Const](obj)
	case "math", "math/bits", "strconv":
		v.Declaration = slices.Contains([]string{"MaxInt", "MinInt", "MaxUint", "UintSize", "IntSize"}, obj.Name())
	case "unsafe":
		v.Declaration = slices.Contains([]string{"Alignof", "Offsetof", "Sizeof"}, obj.Name())
	default:
		b.pass.ImportObjectFact(obj, &v)
	}
	return v
}

func (b *builds) constrained(obj types.Object) bool {
	return b.globals().constrained[b.pass.Fset.File(obj.Pos())]
}

// redeclared reports whether another build has a declaration of its own for obj, of this package.
func (b *builds) redeclared(obj types.Object) bool {
	name := obj.Name()
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		receiver := typed.Name(fn.Signature().Recv().Type())
		if receiver == nil {
			return false
		}
		name = receiver.Name() + "." + name
	} else if !is.Global(obj) {
		return false
	}
	// No build replaces a declaration of a test file, though the outline lists it.
	return b.constrained(obj) && !is.TestFile(b.pass.Fset, obj.Pos()) && b.elsewhere(declared+name)
}

// mayVary reports whether the type or value of a package-level object may differ between builds.
// It reads no other file.
func (b *builds) mayVary(obj types.Object) bool {
	switch {
	case obj != nil && obj.Pkg() != nil && obj.Pkg() != b.pass.Pkg:
		return b.importMayVary(obj)
	case !is.Global(obj):
		return false
	}
	return b.constrained(obj) && !is.TestFile(b.pass.Fset, obj.Pos()) || b.inheritsVariation(obj)
}

// importMayVary is mayVary for an object of another package, which may be a method.
func (b *builds) importMayVary(obj types.Object) bool {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		receiver := typed.Name(fn.Signature().Recv().Type())
		return receiver != nil && b.imported(receiver) != Variation{}
	}
	return b.imported(obj).Declaration
}

func (b *builds) inheritsVariation(obj types.Object) bool {
	if b.loader == nil || is.A[*types.Func](obj) {
		return b.inherits(obj, b.globals().definitions[obj], b.mayVary)
	}
	loaded := b.loader.Load(obj)
	if loaded == nil {
		return false
	}
	defer loaded.Enter(b.pass.TypesInfo)()
	for name, definition := range definitions(loaded.Decl.(*ast.GenDecl)) {
		if name.Name == obj.Name() {
			return b.inherits(obj, definition, b.mayVary)
		}
	}
	return false
}

// inherits reports whether the definition of obj takes its type or value from an object that varies.
func (b *builds) inherits(obj types.Object, definition ast.Expr, varies func(types.Object) bool) bool {
	if definition == nil {
		return false
	}
	if answer, known := b.derived.Load(obj); known {
		return answer.(bool)
	}
	info, found := b.pass.TypesInfo, false
	var visit func(ast.Node) bool
	only := func(n ast.Expr) bool {
		if n != nil {
			ast.Inspect(n, visit)
		}
		return false
	}
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found = found || varies(info.Uses[n])
		case *ast.SelectorExpr:
			for _, t := range promoters(info, n) {
				name := typed.Name(t)
				found = found || name != nil && varies(name)
			}
		case *ast.CompositeLit:
			return only(n.Type)
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			if info.Types[n].Value == nil && !takesTypeFromArguments(info, n) {
				return only(n.Fun)
			}
		case *ast.Field, *ast.StarExpr, *ast.MapType, *ast.ChanType, *ast.IndexExpr, *ast.IndexListExpr, *ast.ArrayType:
			// A type can hold itself in these. Its parts are judged where they are selected.
			if is.A[*types.TypeName](obj) {
				array, _ := n.(*ast.ArrayType)
				return array != nil && only(array.Len)
			}
		}
		return !found
	}
	ast.Inspect(definition, visit)
	b.derived.Store(obj, found)
	return found
}

func takesTypeFromArguments(info *types.Info, call *ast.CallExpr) bool {
	if builtin, ok := typed.Object(info, call.Fun).(*types.Builtin); ok {
		return builtin.Name() != "len" && builtin.Name() != "cap"
	}
	fn := typed.Callee(info, call)
	return fn != nil && fn.Signature().TypeParams() != nil
}

func (b *builds) hasConstrainedMethod(obj types.Object) bool {
	named, ok := obj.Type().(*types.Named)
	return ok && slices.ContainsFunc(slices.Collect(named.Methods()), func(method *types.Func) bool {
		isApart := b.pass.Fset.File(method.Pos()) != b.pass.Fset.File(obj.Pos())
		return isApart && method.Exported() && b.constrained(method) && !is.TestFile(b.pass.Fset, method.Pos())
	})
}
