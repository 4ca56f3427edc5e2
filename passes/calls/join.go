package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkJoin reports a strings.Join with up to two strings before it and one after it.
//
//	name + "(" + strings.Join(args, ", ") + ")"      joinWithin(name, "(", args, ", ", ")")
func (k checker) checkJoin(c inspector.Cursor, _ *types.Func) {
	call, whole := c.Node().(*ast.CallExpr), c
	for k.isConcatenation(whole.Parent().Node()) {
		whole = whole.Parent()
	}
	// The helper's result is always on the heap.
	sum := whole.Node().(ast.Expr)
	if assign, ok := whole.Parent().Node().(*ast.AssignStmt); whole == c || ok && !is.PlainAssignment(assign) || !k.Model.AlwaysEscapes(sum) {
		return
	}
	terms := k.terms(sum)
	i := slices.Index(terms, ast.Expr(call))
	before, after := terms[:i], terms[i+1:]
	// By itself, a sum or a conversion would make a string that it does not make as a term.
	isNested := func(term ast.Expr) bool {
		_, converts := typed.Converted(k.TypesInfo, ast.Unparen(term))
		return converts || k.isConcatenation(ast.Unparen(term))
	}
	if len(before) > 2 || len(after) > 1 || slices.ContainsFunc(terms, isNested) {
		return
	}
	if len(after) == 1 && !k.Effects.Pure(after[0]) { // the helper reads the parts only after that
		return
	}
	operands := slices.Concat(before, call.Args, after)
	if !k.Effects.CanJoin(operands...) {
		return
	}
	fix := k.src.Fix(whole, "Join and concatenate in one step")
	arguments := slices.Repeat([]string{`""`}, 5)
	for i, operand := range operands {
		arguments[2-len(before)+i] = k.src.Text(operand)
	}
	fix.Replace(sum, fix.Helper("joinWithin", func() string { return joinWithin(fix) })+"("+strings.Join(arguments, ", ")+")")
	cost := check.Cost{Rule: joinRule, Node: call, What: "strings.Join builds a string only to be concatenated", Price: oneAlloc}
	cost.Remedy, cost.Fix = fix.Offer("let a helper write all the text to one strings.Builder of the right size", finding.Obscure)
	k.Record(cost)
}

// isConcatenation reports whether n adds at run time.
func (k checker) isConcatenation(n ast.Node) bool {
	sum, ok := n.(*ast.BinaryExpr)
	return ok && sum.Op == token.ADD && k.TypesInfo.Types[sum].Value == nil
}

func (k checker) terms(e ast.Expr) []ast.Expr {
	if k.isConcatenation(e) {
		return append(k.terms(e.(*ast.BinaryExpr).X), e.(*ast.BinaryExpr).Y)
	}
	return []ast.Expr{e}
}

func joinWithin(fix *rewrite.Fix) string {
	return `// %[1]s returns a + b + strings.Join(parts, sep) + c, with one allocation.
func %[1]s(a, b ` + fix.Builtin("string") + `, parts []string, sep, c string) string {
	n := ` + fix.Builtin("len") + `(sep) * (len(parts) - 1)
	for _, part := range parts {
		n += len(part)
	}
	if len(parts) < 2 || n == 0 {
		lone := ` + fix.Qualified("strings", "Join") + `(parts, sep) // allocates nothing
		return a + b + lone + c
	}
	var text ` + fix.Qualified("strings", "Builder") + `
	text.Grow(len(a) + len(b) + n + len(c))
	text.WriteString(a)
	text.WriteString(b)
	text.WriteString(parts[0])
	for _, part := range parts[1:] {
		text.WriteString(sep)
		text.WriteString(part)
	}
	text.WriteString(c)
	return text.String()
}`
}
