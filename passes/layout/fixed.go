package layout

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// inspectors are the packages to which the order or the offsets of fields can matter.
var inspectors = regexp.MustCompile(`^(encoding/|unsafe$|reflect$|syscall$|sync/atomic$|internal/runtime/atomic$|golang.org/x/sys/)`)

// fixedLayouts returns a test for whether the order of a struct's fields may matter.
func fixedLayouts(p *check.Pass) func(*types.Named) bool {
	if slices.ContainsFunc(p.OtherFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }) ||
		slices.ContainsFunc(p.Pkg.Imports(), func(pkg *types.Package) bool { return pkg.Path() == "runtime/cgo" || pkg.Path() == "C" }) {
		return func(*types.Named) bool { return true }
	}
	reached := typeSet{}
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		if inspects(p, c.Node().(*ast.CallExpr)) {
			for n := range ast.Preorder(c.Node()) {
				if e, ok := n.(ast.Expr); ok {
					reached.reach(p.TypesInfo.TypeOf(e))
				}
			}
		}
	}
	return func(t *types.Named) bool {
		def, _ := p.Effects.Def(t.Obj())
		_, spelled := def.Parent().Node().(*ast.TypeSpec).Type.(*ast.StructType)
		return !spelled || reached[t.Underlying()] || claimed(t.Underlying().(*types.Struct))
	}
}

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
	return inspectors.MatchString(callee.Pkg().Path())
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

// typeSet is a set of underlying types.
type typeSet map[types.Type]bool

// reach adds t and all that a value of type t leads to.
func (s typeSet) reach(t types.Type) {
	if t == nil || s[t.Underlying()] {
		return
	}
	s[t.Underlying()] = true
	switch t := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		s.reach(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			s.reach(field.Type())
		}
	}
}
