package hoist

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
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
	template = product{ruleTemplate, "parses the same template", "", finding.Price{Nanos: 5000, Allocs: 40}}
)

var products = map[string]product{
	"regexp.MustCompile": pattern, "regexp.MustCompilePOSIX": pattern, "regexp.Compile": pattern, "regexp.CompilePOSIX": pattern,
	"regexp.Match": pattern, "regexp.MatchString": pattern, "regexp.MatchReader": pattern,
	"strings.NewReplacer":             replacer,
	"(*text/template.Template).Parse": template, "(*html/template.Template).Parse": template,
}

// compiled reports a call that builds the same product every time, only to use and drop it.
func (c *checker) compiled(at inspector.Cursor) {
	call := at.Node().(*ast.CallExpr)
	fn := typeutil.StaticCallee(c.TypesInfo, call)
	if fn == nil || fn.Pkg() == nil || !slices.Contains([]string{"regexp", "strings", "template"}, fn.Pkg().Name()) || len(call.Args) == 0 {
		return
	}
	made, ok := products[fn.FullName()]
	if !ok {
		return
	}
	inputs, matches := call.Args, strings.HasPrefix(fn.Name(), "Match")
	b := binding{}
	switch {
	case matches:
		inputs = inputs[:1]
	case made == template:
		if at, inputs, ok = c.wholeTemplate(at); !ok {
			return
		}
		fallthrough
	default:
		if b, ok = c.bind(at); !ok || !b.all(leavesUnchanged) {
			return
		}
	}
	cost := check.Cost{
		Rule: made.rule, Node: call, What: fn.Pkg().Name() + "." + fn.Name() + " " + made.what,
		Worth: finding.Waste, Price: made.price, Advice: "build it once, in a package-level variable",
	}
	switch {
	case !slices.ContainsFunc(inputs, func(e ast.Expr) bool { return !c.isConstant(e) }):
		if b.captured || made == template {
			cost.Worth = finding.Cost // the function may well be set-up that runs once
		}
		cost.Fix = c.compiledOnce(at, fn, b, made)
	case c.invariant(at, inputs):
		cost.Worth, cost.Advice = finding.Cost, "build it once, before the loop"
	default:
		return
	}
	c.Record(cost)
}

// leavesUnchanged reports whether a use of a product calls a method that is safe for concurrent use.
func leavesUnchanged(use inspector.Cursor) bool {
	name := methodCalled(use)
	return slices.ContainsFunc([]string{"Find", "Match", "Replace", "Split", "Expand", "SubexpIndex", "NumSubexp", "String", "WriteString", "Execute"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// wholeTemplate widens a call of Parse to template.Must(template.New(name).Parse(text)), and returns
// what that is built from. It fails if the template has other parts, such as functions.
func (c *checker) wholeTemplate(parse inspector.Cursor) (whole inspector.Cursor, inputs []ast.Expr, ok bool) {
	calls := func(n ast.Node, name string) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return false
		}
		fn := typeutil.StaticCallee(c.TypesInfo, call)
		return fn != nil && strings.HasSuffix(fn.FullName(), "/template."+name)
	}
	call := parse.Node().(*ast.CallExpr)
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !calls(selector.X, "New") {
		return parse, nil, false
	}
	if calls(parse.Parent().Node(), "Must") {
		parse = parse.Parent()
	}
	return parse, slices.Concat(selector.X.(*ast.CallExpr).Args, call.Args), true
}

// compiledOnce returns a fix if building cannot fail, which at package level would stop the program.
func (c *checker) compiledOnce(at inspector.Cursor, fn *types.Func, b binding, made product) *analysis.SuggestedFix {
	call := at.Node().(*ast.CallExpr)
	switch name := fn.Name(); {
	case made == replacer && len(call.Args)%2 == 0, strings.HasPrefix(name, "Must") && c.compiles(call.Args[0], name):
		return c.toPackageLevel(at, b, made.suffix)
	case strings.HasPrefix(name, "Match") && c.compiles(call.Args[0], name):
		return c.matchOnce(at, name)
	}
	return nil
}

func (c *checker) compiles(pattern ast.Expr, function string) bool {
	flags := syntax.Perl
	if strings.HasSuffix(function, "POSIX") {
		flags = syntax.POSIX
	}
	_, err := syntax.Parse(constant.StringVal(c.TypesInfo.Types[pattern].Value), flags)
	return err == nil
}

// matchOnce rewrites ok, _ := regexp.MatchString(pattern, s) to ok := re.MatchString(s).
func (c *checker) matchOnce(at inspector.Cursor, method string) *analysis.SuggestedFix {
	call := at.Node().(*ast.CallExpr)
	if at.ParentEdgeKind() != edge.AssignStmt_Rhs {
		return nil
	}
	assign := at.Parent().Node().(*ast.AssignStmt)
	if !is.Blank(assign.Lhs[1]) {
		return nil
	}
	fix := c.src.Fix(at, "Compile the pattern once")
	value := fix.Qualified("regexp", "MustCompile") + "(" + c.src.Text(call.Args[0]) + ")"
	name := c.declareGlobal(fix, at, call.Args[0], value, "", pattern.suffix)
	fix.ReplaceRange(assign.Lhs[0].End(), assign.Lhs[1].End(), "")
	fix.ReplaceRange(call.Pos(), call.Args[1].Pos(), name+"."+method+"(")
	return fix.Build()
}
