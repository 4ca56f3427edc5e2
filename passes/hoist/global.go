package hoist

import (
	"go/ast"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// atPackageLevel words the advice to keep the value at in a package-level variable, with its
// condition if it has one.
func (c *checker) atPackageLevel(at inspector.Cursor, moved []ast.Expr, b binding, text string, clarity finding.Clarity) finding.Remedy {
	function := c.Paths.Decl(at.Node().Pos()).(*ast.FuncDecl)
	switch {
	case c.Paths.At(at.Node().Pos()).Cold:
		return finding.Remedy{} // every start would pay for what seldom runs
	case b.captured:
		return finding.Conditional("if this runs more than once, " + text)
	case !all(moved, func(e ast.Expr) bool { return !c.Effects.Varies(e) }):
		return finding.Conditional("if it is valid in every build, " + text)
	case !all(moved, func(e ast.Expr) bool { return c.Effects.KnownAt(e, function.Pos()) }):
		return finding.Conditional("if the local names in it can move too, " + text)
	case c.Effects.ReachedByInitializer(c.TypesInfo.Defs[function.Name]):
		return finding.Conditional("if it is set before any other variable's initializer gets here, " + text)
	}
	return finding.Proven(text, clarity)
}

// toPackageLevel moves the expression at, with its variable if it has one, above its function:
//
//	                                   var isWordRE = regexp.MustCompile(`^\w+$`)
//	func isWord(s string) bool {       func isWord(s string) bool {
//		re := regexp.MustCompile(`^\w+$`)
//		return re.MatchString(s)   =>      return isWordRE.MatchString(s)
//	}                                  }
func (c *checker) toPackageLevel(at inspector.Cursor, b binding, suffix string) *analysis.SuggestedFix {
	fix := c.src.Fix(at, "Move it to a package-level variable")
	value := at.Node().(ast.Expr)
	if !b.alone() || !rewrite.InList(b.decl) || c.src.Commented(b.decl) {
		fix.Replace(value, c.declareGlobal(fix, value, c.src.Text(value), b.title, suffix))
		return fix.Build()
	}
	fix.DeleteParagraph(b.decl)
	name := c.declareGlobal(fix, value, c.src.Text(value), b.variable.Name(), suffix)
	for _, use := range b.uses {
		if name != b.variable.Name() {
			fix.Replace(use.Node(), name)
		}
	}
	return fix.Build()
}

// declareGlobal declares a variable for value above the function around moved, and returns its name.
// The value is spelled with the names in moved. local is the variable that held it, if any.
func (c *checker) declareGlobal(fix *rewrite.Fix, moved ast.Expr, value, local, suffix string) string {
	function := c.Paths.Decl(moved.Pos()).(*ast.FuncDecl)
	switch {
	case is.TestFile(c.Fset, moved.Pos()): // a test's data reads best where it is used
	case c.Paths.At(moved.Pos()).Cold: // every start would pay for what seldom runs
	case effects.TooLong(function.Pos(), function.End()):
	default:
		name := fix.FreshGlobal(globalName(function, local, suffix))
		fix.DeclareVar(name+" = "+value, moved)
		return name
	}
	fix.Refuse()
	return local
}

// globalName keeps a local name that says enough, and else starts with that of the function.
func globalName(decl *ast.FuncDecl, local, suffix string) string {
	base := rewrite.Unexported(decl.Name.Name)
	first, size := utf8.DecodeRuneInString(local)
	isDescriptive := len(local) >= 8 || local != strings.ToLower(local)
	switch {
	case unicode.IsLower(first) && isDescriptive && !strings.EqualFold(local, suffix):
		return local
	case len(local) >= 4 && suffix == "Table":
		return base + string(unicode.ToUpper(first)) + local[size:]
	}
	return base + suffix
}
