package hoist

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp/syntax"
	"slices"
	"strings"
	texttemplate "text/template"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A product is something costly to build that goroutines can share.
type product struct {
	rule   finding.Rule
	what   string
	suffix string // of the variable that a fix declares
	price  finding.Price
}

var (
	pattern  = product{ruleRegexp, "compiles the same pattern", "RE", finding.Price{Nanos: 3000, Allocs: 30}}
	replacer = product{ruleReplacer, "builds the same tables", "Replacer", finding.Price{Nanos: 800, Allocs: 5}}
	template = product{ruleTemplate, "parses the same template", "Template", finding.Price{Nanos: 5000, Allocs: 40}}
)

type member struct{ path, name string }

var products = map[member]product{
	{"regexp", "MustCompile"}: pattern, {"regexp", "MustCompilePOSIX"}: pattern, {"regexp", "Compile"}: pattern,
	{"regexp", "CompilePOSIX"}: pattern, {"regexp", "Match"}: pattern, {"regexp", "MatchString"}: pattern,
	{"regexp", "MatchReader"}: pattern, {"strings", "NewReplacer"}: replacer,
	{"text/template", "Parse"}: template, {"html/template", "Parse"}: template,
}

// compiled reports a call that builds the same product every time, only to use and drop it.
func (c *checker) compiled(at inspector.Cursor, fn *types.Func) {
	call := at.Node().(*ast.CallExpr)
	made, ok := products[member{fn.Pkg().Path(), fn.Name()}]
	if isMethod := fn.Signature().Recv() != nil; !ok || isMethod != (made == template) || len(call.Args) == 0 {
		return
	}
	inputs, b := call.Args, binding{}
	if made == template {
		at, inputs, ok = c.wholeTemplate(at, fn.Pkg().Path())
	}
	if strings.HasPrefix(fn.Name(), "Match") {
		inputs = inputs[:1]
	} else if ok {
		b, ok = c.bind(at)
	}
	if !ok || !all(b.uses, made.isShareable) {
		return
	}
	cost := check.Cost{Rule: made.rule, Node: call, What: fn.Pkg().Name() + "." + fn.Name() + " " + made.what, Price: made.price}
	const once = "build it once, in a package-level variable"
	switch {
	case all(inputs, c.Values.Unchanging):
		// A failure would stop the program at its start.
		if cost.Remedy = finding.Conditional("if it is valid, " + once); c.builds(made, fn, call) {
			cost.Remedy = c.atPackageLevel(at, inputs, b, once, finding.AsClear)
			if all(inputs, c.isConstant) {
				cost.Fix = c.compiledOnce(at, fn, b, made)
			}
		}
	case c.invariant(at, inputs...):
		cost.Remedy = finding.Proven("build it once for the loop, when it is first needed", finding.Longer)
	default:
		return
	}
	c.Record(cost)
}

// isShareable reports whether a use of a product calls a method that leaves it as it is.
func (p product) isShareable(use inspector.Cursor) bool {
	name := methodCalled(use)
	if p == template {
		return name == "Execute" || name == "ExecuteTemplate"
	}
	return slices.ContainsFunc(readers, func(family string) bool { return strings.HasPrefix(name, family) })
}

// readers holds how those methods of a Regexp and a Replacer start that hand out no part of it.
var readers = []string{"Expand", "Find", "LiteralPrefix", "Match", "NumSubexp", "Replace", "Split", "String", "SubexpIndex", "WriteString"}

// wholeTemplate widens a call of Parse to template.Must(template.New(name).Parse(text)), and returns
// what that is built from. It fails if the template has other parts, such as functions.
func (c *checker) wholeTemplate(parse inspector.Cursor, path string) (whole inspector.Cursor, inputs []ast.Expr, ok bool) {
	receiver, _ := typed.Method(parse.Node())
	if receiver == nil || typed.CalleeIn(c.TypesInfo, receiver, path) != "New" {
		return parse, nil, false
	}
	inputs = slices.Concat(receiver.(*ast.CallExpr).Args, parse.Node().(*ast.CallExpr).Args)
	if typed.CalleeIn(c.TypesInfo, parse.Parent().Node(), path) == "Must" {
		parse = parse.Parent()
	}
	return parse, inputs, true
}

// builds reports whether call is known to succeed.
func (c *checker) builds(made product, fn *types.Func, call *ast.CallExpr) bool {
	if made == replacer {
		return len(call.Args)%2 == 0
	}
	text := c.Values.Constant(call.Args[0])
	if text == nil {
		return false
	}
	var err error
	switch {
	case made == template:
		_, err = texttemplate.New("").Parse(constant.StringVal(text))
	case strings.HasSuffix(fn.Name(), "POSIX"):
		_, err = syntax.Parse(constant.StringVal(text), syntax.POSIX)
	default:
		_, err = syntax.Parse(constant.StringVal(text), syntax.Perl)
	}
	return err == nil
}

// compiledOnce returns a fix for a call that is known to succeed.
func (c *checker) compiledOnce(at inspector.Cursor, fn *types.Func, b binding, made product) *analysis.SuggestedFix {
	switch {
	case !is.A[*types.Tuple](c.TypesInfo.TypeOf(at.Node().(ast.Expr))):
		return c.toPackageLevel(at, b, made.suffix)
	case made == pattern:
		return c.withoutError(at, fn.Name())
	}
	return nil
}

// withoutError compiles a valid pattern at package level, and drops the error that cannot occur:
//
//	ok, err := regexp.MatchString(`^\d+$`, s)      ok := digitsRE.MatchString(s)
//	if err != nil {                            =>
//		return err
//	}
func (c *checker) withoutError(at inspector.Cursor, function string) *analysis.SuggestedFix {
	call := at.Node().(*ast.CallExpr)
	assign, ok := at.Parent().Node().(*ast.AssignStmt)
	if !ok || is.Blank(assign.Lhs[0]) {
		return nil
	}
	if id, ok := assign.Lhs[0].(*ast.Ident); assign.Tok == token.DEFINE && ok && c.TypesInfo.Defs[id] == nil {
		return nil // only the error is new
	}
	fix := c.src.Fix(at, "Compile the pattern once")
	if !is.Blank(assign.Lhs[1]) {
		test, ok := c.onlyTest(at.Parent(), assign.Lhs[1])
		if !ok {
			return nil
		}
		fix.DeleteStmt(test)
	}
	compile, matches := "Must"+function, strings.HasPrefix(function, "Match")
	if matches {
		compile = "MustCompile"
	}
	name := c.declareGlobal(fix, call.Args[0], fix.Qualified("regexp", compile)+"("+c.src.Text(call.Args[0])+")", "", pattern.suffix)
	fix.ReplaceRange(assign.Lhs[0].End(), assign.Lhs[1].End(), "")
	if matches {
		fix.ReplaceRange(call.Pos(), call.Args[1].Pos(), name+"."+function+"(")
	} else {
		fix.Replace(call, name)
	}
	return fix.Build()
}

// onlyTest returns the "if err != nil" after stmt, if stmt declares err and nothing else uses it.
func (c *checker) onlyTest(stmt inspector.Cursor, err ast.Expr) (inspector.Cursor, bool) {
	id, _ := err.(*ast.Ident)
	next, _ := stmt.NextSibling()
	v := c.TypesInfo.Defs[id]
	if v == nil || !rewrite.InList(stmt) || !next.Valid() {
		return next, false
	}
	test, ok := next.Node().(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil {
		return next, false
	}
	cond, ok := test.Cond.(*ast.BinaryExpr)
	if !ok || cond.Op != token.NEQ {
		return next, false
	}
	isTest := typed.Object(c.TypesInfo, cond.X) == v && c.TypesInfo.Types[cond.Y].IsNil()
	for jump := range next.Preorder((*ast.BranchStmt)(nil)) {
		// Without any other jump, a label might be left unused, or the code after a loop unreachable.
		branch := jump.Node().(*ast.BranchStmt)
		isTest = isTest && branch.Tok == token.CONTINUE && branch.Label == nil
	}
	return next, isTest && len(c.Effects.UsesIn(v, test)) == len(c.Effects.Uses(v))
}
