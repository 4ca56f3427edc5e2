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

var (
	// inspectors are the packages to which the order or the offsets of fields can matter.
	inspectors = regexp.MustCompile(`^(encoding/|reflect$|syscall$|sync/atomic$|internal/runtime/atomic$|golang.org/x/sys/)`)
	// deliberate matches comments by which an author claims the order.
	deliberate = regexp.MustCompile(`(?i)layout|align|padding|cache.?line|in sync|must (be|come|stay|match)|field order|order (of|matters)`)
	filler     = regexp.MustCompile(`(?i)^(_|_?pad(ding)?\d*|reserved\d*)$`)
)

// fixedLayouts returns a test for whether the order of a struct's fields may matter.
func fixedLayouts(p *check.Pass) func(*types.Named) bool {
	if slices.ContainsFunc(p.OtherFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }) ||
		slices.ContainsFunc(p.Pkg.Imports(), func(pkg *types.Package) bool { return pkg.Path() == "runtime/cgo" || pkg.Path() == "C" }) {
		return func(*types.Named) bool { return true }
	}
	fixed, reached := pinned{}, pinned{}
	for c := range p.Nodes((*ast.CallExpr)(nil), (*ast.CompositeLit)(nil), (*ast.TypeSpec)(nil)) {
		switch n := c.Node().(type) {
		case *ast.CallExpr:
			if inspects(p, n) {
				for n := range ast.Preorder(n) {
					if e, ok := n.(ast.Expr); ok {
						reached.reach(p.TypesInfo.TypeOf(e))
					}
				}
			}
		case *ast.CompositeLit:
			// Other packages may list the fields of an exported struct by position too.
			if named, ok := p.TypesInfo.TypeOf(n).(*types.Named); ok && named.Obj().Exported() && len(n.Elts) > 0 {
				if _, keyed := n.Elts[0].(*ast.KeyValueExpr); !keyed {
					fixed[named.Underlying()] = true
				}
			}
		case *ast.TypeSpec:
			if t := p.TypesInfo.TypeOf(n.Type); claimed(n, c.Parent().Node().(*ast.GenDecl), t) {
				fixed[t.Underlying()] = true
			}
		}
	}
	return func(t *types.Named) bool {
		def, _ := p.Effects.Def(t.Obj())
		_, spelled := def.Parent().Node().(*ast.TypeSpec).Type.(*ast.StructType)
		return !spelled || fixed[t.Underlying()] || reached[t.Underlying()]
	}
}

// inspects reports whether a call or conversion can depend on the layout of its operands.
func inspects(p *check.Pass, call *ast.CallExpr) bool {
	if p.TypesInfo.Types[call.Fun].IsType() {
		to, from := p.TypesInfo.TypeOf(call), p.TypesInfo.TypeOf(call.Args[0])
		toBase, _ := typed.Pointee(to)
		fromBase, _ := typed.Pointee(from)
		unsafePointer := types.Typ[types.UnsafePointer]
		return to.Underlying() == unsafePointer || from.Underlying() == unsafePointer || is.Struct(toBase) && is.Struct(fromBase) && !types.Identical(to, from)
	}
	callee := typeutil.Callee(p.TypesInfo, call)
	return callee != nil && callee.Pkg() != nil && (callee.Pkg() == types.Unsafe || callee.Pkg() != p.Pkg && inspectors.MatchString(callee.Pkg().Path()))
}

// claimed reports whether the declaration of a struct shows that its order is on purpose: by tags,
// which encoders follow in order, by filler, by atomic fields or by a comment.
func claimed(spec *ast.TypeSpec, decl *ast.GenDecl, t types.Type) bool {
	syntax, ok := spec.Type.(*ast.StructType)
	if !ok {
		return false
	}
	comments := decl.Doc.Text() + spec.Doc.Text()
	for _, field := range syntax.Fields.List {
		if comments += field.Doc.Text() + field.Comment.Text(); field.Tag != nil {
			return true
		}
	}
	for field := range t.(*types.Struct).Fields() {
		named, _ := types.Unalias(field.Type()).(*types.Named)
		if filler.MatchString(field.Name()) ||
			named != nil && named.Obj().Pkg() != nil && slices.Contains([]string{"atomic", "structs"}, named.Obj().Pkg().Name()) {
			return true
		}
	}
	return deliberate.MatchString(comments)
}

// pinned is a set of underlying types.
type pinned map[types.Type]bool

// reach adds t and all that a value of type t leads to.
func (s pinned) reach(t types.Type) {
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
