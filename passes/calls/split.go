package calls

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A split is a call that cuts text into a slice of parts.
type split struct {
	inspector.Cursor
	call      *ast.CallExpr
	pkg, name string
	uses      []inspector.Cursor // the call, or else the uses of the variable that holds its result
}

var splitters = []string{"Split", "SplitN", "SplitAfter", "Fields"}

func (k checker) checkSplit(c inspector.Cursor, fn *types.Func) {
	s := split{c, c.Node().(*ast.CallExpr), fn.Pkg().Path(), fn.Name(), []inspector.Cursor{c}}
	if v := idiom.Temporary(k.Pass, c); v != nil {
		s.uses = nil
		for _, use := range k.Effects.Uses(v) {
			s.uses = append(s.uses, use.Ident)
		}
	}
	if len(s.uses) == 1 && s.uses[0].ParentEdgeKind() == edge.RangeStmt_X && s.name != "SplitN" {
		k.checkRangeSplit(s)
	} else if k.canCut(s) && !k.checkCut(s) {
		k.checkFewParts(s)
	}
}

// isNamed reports whether a variable holds the parts.
func (s split) isNamed() bool { return s.uses[0] != s.Cursor }

func (k checker) recordSplit(s split, purpose string, fix *rewrite.Fix, remedy string, clarity finding.Clarity) {
	cost := check.Cost{
		Rule: splitRule, Node: s.call, What: s.pkg + "." + s.name + " allocates a slice " + purpose,
		Price: finding.Price{Nanos: 40, Allocs: 1},
	}
	cost.Remedy, cost.Fix = fix.Offer(remedy, clarity)
	k.Record(cost)
}

// canCut reports whether Cut finds the same parts as s: it splits at a constant that is not empty,
// and at least once.
func (k checker) canCut(s split) bool {
	if s.name != "Split" && (s.name != "SplitN" || k.limit(s) < 2) {
		return false
	}
	sep := s.call.Args[1]
	if from, ok := typed.Converted(k.TypesInfo, sep); ok {
		sep = from
	}
	text, _ := typed.String(k.TypesInfo, sep)
	return text != "" && k.src.Allows(s.call.Pos(), "go1.18")
}

// limit returns the constant number of parts that SplitN makes at most, or -1.
func (k checker) limit(s split) int64 {
	if s.name != "SplitN" {
		return -1
	}
	return k.integer(s.call.Args[2])
}

// spellCut returns a call of Cut on text, with the separator of s.
func (k checker) spellCut(fix *rewrite.Fix, s split, text string) string {
	return fix.Qualified(s.pkg, "Cut") + "(" + text + ", " + k.src.Text(s.call.Args[1]) + ")"
}

// fewParts is the room that checkFewParts makes on the stack.
const fewParts = 8

// checkFewParts reports a variable of parts that does not outlive its function. The fix gives it
// the same elements in a slice on the stack, unless there are too many.
func (k checker) checkFewParts(s split) {
	if s.pkg != "strings" || !s.isNamed() || k.limit(s) > fewParts || !k.fitsStack(s.Cursor) {
		return
	}
	fix := k.src.Fix(s.Cursor, "Collect the parts on the stack")
	parts := k.src.Text(s.Parent().Node().(*ast.AssignStmt).Lhs[0])
	for _, name := range []string{"append", "cap", "len", "make", "string", "true"} {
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
func (k checker) collectAll(fix *rewrite.Fix, s split, parts string) (lines []string) {
	text := k.src.Text(s.call.Args[0])
	if !k.Effects.CanRepeat(s.call.Args[0]) || strings.Contains(text, parts) {
		whole := fix.Fresh("text", "whole")
		lines, text = append(lines, whole+" := "+text), whole
	}
	n, part, rest, more := fix.Fresh("n", "count"), fix.Fresh("part", "piece"), fix.Fresh("rest"), fix.Fresh("more")
	count := fix.Qualified("strings", "Count") + "(" + text + ", " + k.src.Text(s.call.Args[1]) + ") + 1"
	return append(lines,
		fmt.Sprintf("%s := make([]string, 0, %d)", parts, fewParts),
		fmt.Sprintf("if %s := %s; %[1]s > cap(%[3]s) {\n\t%[3]s = make([]string, 0, %[1]s)\n}", n, count, parts),
		fmt.Sprintf(`for %s, %s, %s := "", %s, true; %[3]s; {`, part, rest, more, text),
		fmt.Sprintf("\t%s, %s, %s = %s", part, rest, more, k.spellCut(fix, s, rest)),
		fmt.Sprintf("\t%s = append(%[1]s, %s)\n}", parts, part))
}
