package hoist

import (
	"go/ast"
	"go/types"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
)

// toPackageLevel moves the expression at, with its variable if it has one, above its function.
func (c *checker) toPackageLevel(at inspector.Cursor, b binding, suffix string) *analysis.SuggestedFix {
	fix := c.src.Fix(at, "Move it to a package-level variable")
	value := at.Node().(ast.Expr)
	if b.variable == nil || !b.alone() || !rewrite.InList(b.decl) || c.src.Commented(b.decl) {
		fix.Replace(value, c.declareGlobal(fix, at, value, c.src.Text(value), "", suffix))
		return fix.Build()
	}
	fix.DeleteParagraph(b.decl)
	name := c.declareGlobal(fix, at, value, c.src.Text(value), b.variable.Name(), suffix)
	for _, use := range b.uses {
		if name != b.variable.Name() {
			fix.Replace(use.Node(), name)
		}
	}
	return fix.Build()
}

// declareGlobal declares a variable for value above the function around at, and returns its name.
// The value is spelled with the names in moved. local is the variable that held it, if any.
func (c *checker) declareGlobal(fix *rewrite.Fix, at inspector.Cursor, moved ast.Expr, value, local, suffix string) string {
	var decl *ast.FuncDecl
	for function := range at.Enclosing((*ast.FuncDecl)(nil)) {
		decl = function.Node().(*ast.FuncDecl)
	}
	// A test's data reads best where it is used.
	if c.InTestFile(decl.Pos()) || effects.TooLong(decl.Pos(), decl.End()) {
		fix.Refuse()
		return local
	}
	if c.runsEarly(c.TypesInfo.Defs[decl.Name]) {
		fix.Refuse()
	}
	name := fix.FreshGlobal(globalName(decl, local, suffix))
	fix.Declare("var "+name+" = "+value, moved)
	return name
}

// globalName keeps a local name that says enough, and else starts with that of the function.
func globalName(decl *ast.FuncDecl, local, suffix string) string {
	base := rewrite.Unexported(decl.Name.Name)
	switch first, size := utf8.DecodeRuneInString(local); {
	case unicode.IsLower(first) && !strings.EqualFold(local, suffix) && (len(local) >= 8 || local != strings.ToLower(local)):
		base = local
	case len(local) >= 4 && suffix == "Table":
		base += string(unicode.ToUpper(first)) + local[size:]
	default:
		base += suffix
	}
	return base
}

// runsEarly reports whether fn may run while the package's variables are initialized. Go does not
// follow calls through interfaces when it orders them, so a new variable might still be unset.
func (c *checker) runsEarly(fn types.Object) bool {
	if c.early == nil {
		c.early = map[types.Object]bool{}
		for _, initializer := range c.TypesInfo.InitOrder {
			if !c.Effects.Pure(initializer.Rhs) {
				c.markEarly(initializer.Rhs)
			}
		}
	}
	return c.early[fn]
}

// markEarly marks what n refers to, and the methods of the types that it names.
func (c *checker) markEarly(n ast.Node) {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			c.markObject(c.TypesInfo.Uses[id])
		}
	}
}

func (c *checker) markObject(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	} else if obj == nil || obj.Parent() != c.Pkg.Scope() {
		return
	}
	def, declared := c.Effects.Def(obj)
	if !declared || c.early[obj] {
		return
	}
	c.early[obj] = true
	c.markEarly(def.Parent().Node())
	if named, ok := obj.Type().(*types.Named); ok && named.Obj().Pkg() == c.Pkg {
		for method := range named.Methods() {
			c.markObject(method)
		}
	}
}
