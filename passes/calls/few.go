package calls

import (
	"fmt"
	"go/ast"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

// fewParts is the room that checkFewParts makes on the stack.
const fewParts = 8

// checkFewParts reports a variable of parts that does not outlive its function. The fix gives it
// the same elements in a slice on the stack, unless there are too many.
func (k checker) checkFewParts(s split) (reported bool) {
	if s.pkg != "strings" || !s.isNamed() {
		return false
	}
	if k.limit(s) > fewParts || !k.fitsStack(s.Cursor) {
		return false
	}
	fix := k.src.Fix(s.Cursor, "Collect the parts on the stack")
	parts := k.src.Text(s.Parent().Node().(*ast.AssignStmt).Lhs[0])
	for _, name := range []string{"append", "cap", "len", "make", "string"} {
		fix.Builtin(name)
	}
	var lines []string
	if k.limit(s) > 0 {
		lines = k.collectLimited(fix, s, parts)
	} else {
		lines = k.collectAll(fix, s, parts)
	}
	fix.ReplaceStmt(s.Parent(), lines...)
	k.recordSplit(s, "that is not kept", fix, "collect the parts with strings.Cut in a slice on the stack", finding.Obscure)
	return true
}

// collectLimited returns the lines that declare parts as SplitN does.
func (k checker) collectLimited(fix *rewrite.Fix, s split, parts string) []string {
	text, n := k.src.Text(s.call.Args[0]), k.limit(s)
	before, after, found := fix.Fresh("before", "head"), fix.Fresh("after", "tail"), fix.Fresh("found", "ok")
	results := before + ", " + after + ", " + found + " := "
	if n == 2 {
		return []string{
			results + k.spellCut(fix, s, text),
			fmt.Sprintf("%s := []string{%s, %s}", parts, before, after),
			fmt.Sprintf("if !%s {\n\t%s = %[2]s[:1]\n}", found, parts),
		}
	}
	last := "len(" + parts + ")-1"
	return []string{
		fmt.Sprintf("%s := append(make([]string, 0, %d), %s)", parts, n, text),
		fmt.Sprintf("for len(%s) < %d {", parts, n),
		"\t" + results + k.spellCut(fix, s, parts+"["+last+"]"),
		fmt.Sprintf("\tif !%s {\n\t\tbreak\n\t}", found),
		fmt.Sprintf("\t%s = append(%[1]s[:%s], %s, %s)\n}", parts, last, before, after),
	}
}

// collectAll returns the lines that declare parts as Split does, with one allocation if there are many.
func (k checker) collectAll(fix *rewrite.Fix, s split, parts string) []string {
	n, part, rest := fix.Fresh("n", "count"), fix.Fresh("part", "piece"), fix.Fresh("rest")
	return []string{
		fmt.Sprintf("%s, %s := make([]string, 0, %d), %s", parts, rest, fewParts, k.src.Text(s.call.Args[0])),
		fmt.Sprintf("%s := %s + 1", n, k.spellCount(fix, s, rest)),
		fmt.Sprintf("if %s > cap(%s) {\n\t%[2]s = make([]string, 0, %[1]s)\n}", n, parts),
		fmt.Sprintf("for len(%s) < %s-1 {\n\tvar %s string", parts, n, part),
		fmt.Sprintf("\t%s, %s, _ = %s", part, rest, k.spellCut(fix, s, rest)),
		fmt.Sprintf("\t%s = append(%[1]s, %s)\n}", parts, part),
		fmt.Sprintf("%s = append(%[1]s, %s)", parts, rest),
	}
}
