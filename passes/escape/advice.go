package escape

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An advice is a remedy and the fix, if any, that carries it out.
type advice struct {
	finding.Remedy
	fix *analysis.SuggestedFix
}

// proven returns the advice of a fix, or none if that was refused.
func proven(text string, clarity finding.Clarity, fix *analysis.SuggestedFix) advice {
	if fix == nil {
		return advice{}
	}
	return advice{finding.Proven(text, clarity), fix}
}

func conditional(text string) advice { return advice{Remedy: finding.Conditional(text)} }

// zeroDeclaration takes apart the statement "var v T", given the v in it.
func zeroDeclaration(def inspector.Cursor) (stmt inspector.Cursor, typ ast.Expr, ok bool) {
	spec, ok := def.Parent().Node().(*ast.ValueSpec)
	if !ok || len(spec.Names) > 1 || len(spec.Values) > 0 {
		return def, nil, false
	}
	decl := def.Parent().Parent()
	return decl.Parent(), spec.Type, len(decl.Node().(*ast.GenDecl).Specs) == 1 && rewrite.InList(decl.Parent())
}

// respell returns the text of a type for the place of fix, which it refuses if a name means
// something else there.
func (f *finder) respell(fix *rewrite.Fix, typ ast.Expr) string {
	ast.Inspect(typ, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		selector, qualified := n.(*ast.SelectorExpr)
		if qualified {
			name, _ = selector.X.(*ast.Ident)
		}
		if obj := f.TypesInfo.Uses[name]; obj != nil && !fix.Sees(obj) {
			fix.Refuse()
		}
		return !qualified
	})
	return f.source.Text(typ)
}

// cursor finds a node of the package.
func (f *finder) cursor(n ast.Node) inspector.Cursor {
	c, _ := f.Inspector.Root().FindByPos(n.Pos(), n.End())
	return c
}
