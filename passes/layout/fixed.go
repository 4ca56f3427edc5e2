package layout

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// inspected returns the table of the structs that reach code to which their layout can matter. A
// struct's key is that of its first field, which all the types defined from it share.
func inspected(p *check.Pass) *survey.Table {
	return p.Survey.Table("layout", func(note survey.Noter) {
		for c := range p.Survey.Nodes(p.Inspector.Root(), (*ast.CallExpr)(nil)) {
			if !inspects(p, c.Node().(*ast.CallExpr)) {
				continue
			}
			seen := map[types.Type]bool{}
			var reach func(types.Type)
			reach = func(t types.Type) {
				if t == nil || seen[t] {
					return
				}
				seen[t] = true
				switch t := t.Underlying().(type) {
				case interface{ Elem() types.Type }:
					reach(t.Elem())
				case *types.Struct:
					if t.NumFields() > 0 && t.Field(0).Pkg() == p.Pkg {
						note(c.Node().Pos(), p.Survey.Key(t.Field(0)), "")
						for field := range t.Fields() {
							reach(field.Type())
						}
					}
				}
			}
			for n := range ast.Preorder(c.Node()) {
				e, _ := n.(ast.Expr)
				reach(p.TypesInfo.Types[e].Type)
			}
		}
	})
}

// sharesLayouts reports whether the package has assembly or C, which may know any offset.
func sharesLayouts(p *check.Pass) bool {
	return slices.ContainsFunc(p.OtherFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }) ||
		slices.ContainsFunc(p.Pkg.Imports(), func(pkg *types.Package) bool { return pkg.Path() == "runtime/cgo" || pkg.Path() == "C" })
}

// inspectors are the packages, with those below them, to which the order of fields can matter.
var inspectors = []string{"encoding", "unsafe", "reflect", "syscall", "sync/atomic", "internal/runtime/atomic", "golang.org/x/sys"}

// inspects reports whether a call or conversion can depend on the layout of its operands.
func inspects(p *check.Pass, call *ast.CallExpr) bool {
	if p.TypesInfo.Types[call.Fun].IsType() {
		to, from := p.TypesInfo.TypeOf(call), p.TypesInfo.TypeOf(call.Args[0])
		toBase, _ := typed.Pointee(to)
		fromBase, _ := typed.Pointee(from)
		betweenStructs := is.Struct(toBase) && is.Struct(fromBase) && !types.Identical(to, from)
		return betweenStructs || is.Kind(to, types.UnsafePointer) || is.Kind(from, types.UnsafePointer)
	}
	callee := typeutil.Callee(p.TypesInfo, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg() == p.Pkg {
		return false
	}
	return slices.ContainsFunc(inspectors, func(path string) bool {
		rest, ok := strings.CutPrefix(callee.Pkg().Path(), path)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// claimed reports whether a struct shows that its order is on purpose: by tags, which encoders
// follow in order, by blank fields or by atomic ones.
func claimed(t *types.Struct) bool {
	for i := range t.NumFields() {
		field := t.Field(i)
		if name := typed.Name(field.Type()); name != nil && (is.From("sync/atomic", name) || is.From("structs", name)) {
			return true
		}
		if t.Tag(i) != "" || field.Name() == "_" {
			return true
		}
	}
	return false
}
