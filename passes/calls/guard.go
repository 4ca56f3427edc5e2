package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A guard is a cheap test without which a parser is sure to fail, and to allocate its error.
type guard struct {
	rejects      string // the input, for the message
	holds, fails *rewrite.Template
}

var (
	nonEmpty  = guard{"an empty string", rewrite.MustTemplate(`x != ""`), rewrite.MustTemplate(`x == ""`)}
	withColon = containing("an address without a port", ":")
	withSlash = containing("an address without a prefix length", "/")
)

func containing(rejects, text string) guard {
	test := "strings.Contains(x, " + strconv.Quote(text) + ")"
	return guard{rejects, rewrite.MustTemplate(test), rewrite.MustTemplate("!" + test)}
}

// guards gives the guard for the first argument of each parser.
var guards = map[string]guard{
	"net.SplitHostPort": withColon, "net/netip.ParseAddrPort": withColon,
	"net.ParseCIDR": withSlash, "net/netip.ParsePrefix": withSlash,

	"strconv.Atoi": nonEmpty, "strconv.ParseBool": nonEmpty, "strconv.ParseFloat": nonEmpty,
	"strconv.ParseInt": nonEmpty, "strconv.ParseUint": nonEmpty, "net/netip.ParseAddr": nonEmpty,
	"net/http.ParseTime": nonEmpty, "net/url.ParseRequestURI": nonEmpty, "time.ParseDuration": nonEmpty,
}

// checkGuard reports a parser whose error is only compared with nil, where failing is no failure.
func (k checker) checkGuard(c inspector.Cursor, fn *types.Func) {
	call := c.Node().(*ast.CallExpr)
	assign, ok := idiom.Assignment(c)
	input := call.Args[0]
	if !ok || k.TypesInfo.Types[input].Value != nil || !k.onlyTested(assign.Lhs[len(assign.Lhs)-1]) {
		return
	}
	test, _ := errorTest(c.Parent())
	if k.isTested(c, input) || test != nil && k.failsOnError(test, assign) {
		return
	}
	g := guards[fn.FullName()]
	fix := k.src.Fix(c, "Test the input first")
	fix.DependsOn(input)
	if g != nonEmpty {
		fix.Unless("the input seldom lacks that separator, since the test helps only where it does")
	}
	k.guardCall(fix, c, g)
	cost := check.Cost{
		Rule: errorRule, Node: call, Price: finding.Price{Nanos: 50, Allocs: 1},
		What: "for " + g.rejects + ", " + types.ExprString(call.Fun) + " allocates an unused error",
	}
	cost.Remedy, cost.Fix = fix.Offer(k.guardAdvice(c, g, input), finding.Obscure)
	k.Record(cost)
}

// guardAdvice words the guard of the call at c so that its input is evaluated once.
func (k checker) guardAdvice(c inspector.Cursor, g guard, input ast.Expr) string {
	draft := k.src.Fix(c, "")
	if k.Effects.CanRepeat(input) {
		return "call it only if " + draft.Expand(g.holds, rewrite.Holes{"x": {Expr: input}})
	}
	return "evaluate " + types.ExprString(input) + " once, into a new variable s, and pass that only if " + draft.Expand(g.holds, rewrite.Holes{"x": {Text: "s"}})
}

// onlyTested reports whether e is blank, or declares an error that is only compared with nil.
func (k checker) onlyTested(e ast.Expr) bool {
	id, _ := e.(*ast.Ident)
	err := k.TypesInfo.Defs[id]
	return is.Blank(e) || err != nil && !slices.ContainsFunc(k.Effects.Uses(err), func(use effects.Use) bool {
		test, ok := use.Ident.Parent().Node().(*ast.BinaryExpr)
		return !ok || !k.TypesInfo.Types[test.Y].IsNil()
	})
}

// isTested reports whether the condition of an earlier if statement of the function mentions input.
func (k checker) isTested(c inspector.Cursor, input ast.Expr) bool {
	fn, ok := effects.Func(c)
	if !ok || effects.TooLong(fn.Node().Pos(), c.Node().Pos()) {
		return true
	}
	for branch := range fn.Preorder((*ast.IfStmt)(nil)) {
		cond := branch.Node().(*ast.IfStmt).Cond
		if cond.Pos() > c.Node().Pos() {
			break
		}
		for n := range ast.Preorder(cond) {
			if e, ok := n.(ast.Expr); ok && e.End()-e.Pos() == input.End()-input.Pos() && k.Effects.Same(e, input) {
				return true
			}
		}
	}
	return false
}

// errorTest returns the if statement that has assign as its init, or else follows it.
func errorTest(assign inspector.Cursor) (*ast.IfStmt, inspector.Cursor) {
	at := assign.Parent()
	if rewrite.InList(assign) {
		if at, _ = assign.NextSibling(); !at.Valid() {
			return nil, at
		}
	}
	test, ok := at.Node().(*ast.IfStmt)
	if !ok || test.Init != nil && test.Init != assign.Node() {
		return nil, at
	}
	return test, at
}

// comparesError reports whether cond is "err op nil", for the last variable of assign.
func (k checker) comparesError(cond ast.Expr, op token.Token, assign *ast.AssignStmt) bool {
	test, ok := cond.(*ast.BinaryExpr)
	if !ok || test.Op != op || !k.TypesInfo.Types[test.Y].IsNil() {
		return false
	}
	err := k.Effects.Var(test.X)
	return err != nil && err == k.Effects.Var(assign.Lhs[len(assign.Lhs)-1])
}

// failsOnError reports whether the function fails, or makes an error of its own, if that of assign is not nil.
func (k checker) failsOnError(test *ast.IfStmt, assign *ast.AssignStmt) bool {
	if !k.comparesError(firstOperand(test.Cond, token.LOR), token.NEQ, assign) || len(test.Body.List) == 0 {
		return false
	}
	for n := range ast.Preorder(test.Body) {
		if e, ok := n.(ast.Expr); ok && k.TypesInfo.Types[e].IsValue() && typed.HasMember(k.TypesInfo.TypeOf(e), "Error") {
			return true
		}
	}
	return k.Paths.At(test.Body.List[0].Pos()).Fails
}

func firstOperand(e ast.Expr, op token.Token) ast.Expr {
	if chain, ok := e.(*ast.BinaryExpr); ok && chain.Op == op {
		return firstOperand(chain.X, op)
	}
	return e
}

// guardCall makes the edits for two shapes, in which nothing sees the results of a failed call.
//
//	if n, err := strconv.Atoi(s); err == nil { ... }    if s != "" { if n, err := ... }
//	n, err := strconv.Atoi(s)                           if s == "" { return 0 }
//	if err != nil { return 0 }                          n, err := ...
func (k checker) guardCall(fix *rewrite.Fix, c inspector.Cursor, g guard) {
	call, assign := c.Node().(*ast.CallExpr), c.Parent().Node().(*ast.AssignStmt)
	test, at := errorTest(c.Parent())
	isInert := !slices.ContainsFunc(call.Args[1:], func(arg ast.Expr) bool { return !k.Effects.Inert(arg) })
	switch {
	case test == nil || test.Else != nil:
		return
	case assign.Tok != token.DEFINE:
		return // a failed call would have set variables that outlive it
	case !isInert:
		return // the other arguments would no longer be evaluated
	}
	input := call.Args[0]
	holes := rewrite.Holes{"x": {Expr: input}}
	switch {
	case test.Init != nil && k.comparesError(firstOperand(test.Cond, token.LAND), token.EQL, assign):
		init, text := "", k.src.Text(test)
		if !k.Effects.CanRepeat(input) {
			name := fix.Fresh("text", "value")
			init, holes["x"] = name+" := "+k.src.Text(input)+"; ", rewrite.Hole{Text: name}
			text = k.src.Between(test.Pos(), input.Pos()) + name + k.src.Between(input.End(), test.End())
		}
		fix.WrapStmt(at, "if "+init+fix.Expand(g.holds, holes), text)
	case test.Init == nil && k.comparesError(firstOperand(test.Cond, token.LOR), token.NEQ, assign):
		usesResult := slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
			v := k.Effects.Var(e)
			return !is.Blank(e) && (v.Pos() != e.Pos() || len(k.Effects.UsesIn(v, test.Body)) > 0)
		})
		onlyJumps := len(test.Body.List) == 1 && is.EndedByJump(test.Body)
		if usesResult || !onlyJumps || !k.Effects.CanRepeat(input) {
			return
		}
		if jump := k.src.Text(test.Body.List[0]); !strings.Contains(jump, "\n") && !strings.Contains(jump, "goto") {
			fix.InsertBefore(c.Parent(), "if "+fix.Expand(g.fails, holes)+" {\n\t"+jump+"\n}")
		}
	}
}
