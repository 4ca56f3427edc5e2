package hoist

import (
	"go/ast"
	"go/format"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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
	name := c.declareGlobal(fix, at, value, c.src.Text(value), b.variable.Name(), suffix)
	fix.DeleteParagraph(b.decl)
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
	name := c.globalName(decl, local, suffix)
	text, err := format.Source([]byte("var " + name + " = " + value))
	pos := decl.Pos()
	if decl.Doc != nil {
		pos = decl.Doc.Pos()
	}
	if err != nil || !c.Effects.KnownAt(moved, decl.Pos()) || c.runsEarly(c.TypesInfo.Defs[decl.Name]) {
		fix.Refuse()
	}
	fix.Insert(pos, string(text)+"\n\n")
	return name
}

// globalName keeps a local name that says enough, and else starts with that of the function.
func (c *checker) globalName(decl *ast.FuncDecl, local, suffix string) string {
	base := rewrite.Unexported(decl.Name.Name)
	switch first, size := utf8.DecodeRuneInString(local); {
	case unicode.IsLower(first) && !strings.EqualFold(local, suffix) && (len(local) >= 8 || local != strings.ToLower(local)):
		base = local
	case len(local) >= 4 && suffix == "Table":
		base += string(unicode.ToUpper(first)) + local[size:]
	default:
		base += suffix
	}
	mentioned := map[string]bool{}
	for id := range ast.Preorder(decl) {
		if id, ok := id.(*ast.Ident); ok && id.Name != local {
			mentioned[id.Name] = true
		}
	}
	name := base
	for n := 2; mentioned[name] || !c.isFree(name); n++ {
		name = base + strconv.Itoa(n)
	}
	c.claimed[claim{c.Pkg.Scope(), name}] = true
	return name
}

// isFree reports whether the package can declare name.
func (c *checker) isFree(name string) bool {
	return !c.claimed[claim{c.Pkg.Scope(), name}] && !c.namesInOtherFiles()[name] && !slices.ContainsFunc(c.Files, func(file *ast.File) bool {
		_, obj := c.TypesInfo.Scopes[file].LookupParent(name, 0)
		return obj != nil
	})
}

var word = regexp.MustCompile(`[\pL\d_]+`)

// namesInOtherFiles returns the words in the package's tests and in its files for other builds.
func (c *checker) namesInOtherFiles() map[string]bool {
	if c.unseen != nil {
		return c.unseen
	}
	c.unseen = map[string]bool{}
	analysed := map[string]bool{}
	for _, file := range c.Files {
		name := c.Fset.File(file.Pos()).Name()
		analysed[filepath.Base(name)] = !strings.HasSuffix(name, "_test.go")
	}
	dir := filepath.Dir(c.Fset.Position(c.Files[0].Package).Filename)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !analysed[name] {
			text, err := c.ReadFile(filepath.Join(dir, name))
			if err != nil { // go vet lets a pass read only the files that it was given
				text, _ = os.ReadFile(filepath.Join(dir, name))
			}
			for _, w := range word.FindAll(text, -1) {
				c.unseen[string(w)] = true
			}
		}
	}
	return c.unseen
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
