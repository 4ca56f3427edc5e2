package calls

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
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
		return
	}
	// The plainest remedy comes first.
	if reported := k.canCut(s) && (k.checkCut(s) || k.checkLastPart(s)); !reported {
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

// spellCount is like spellCut, for Count.
func (k checker) spellCount(fix *rewrite.Fix, s split, text string) string {
	return fix.Qualified(s.pkg, "Count") + "(" + text + ", " + k.src.Text(s.call.Args[1]) + ")"
}

// checkLastPart reports a variable of parts that is read only as parts[len(parts)-1]. The fix searches
// as Split does. LastIndex reads byte by byte, and so takes many times as long for a long last part.
func (k checker) checkLastPart(s split) (reported bool) {
	if s.name != "Split" || s.pkg != "strings" || len(s.uses)%2 != 0 {
		return false
	}
	var reads []ast.Node
	for uses := range slices.Chunk(s.uses, 2) {
		name, element := types.ExprString(uses[0].Node().(ast.Expr)), uses[0].Parent()
		index, ok := element.Node().(*ast.IndexExpr)
		if !ok || types.ExprString(index) != name+"[len("+name+") - 1]" || k.Effects.Builtin(uses[1].Parent().Node().(ast.Expr)) != "len" {
			return false
		}
		if _, access := k.Effects.AccessAt(element); access != effects.Read {
			return false
		}
		reads = append(reads, index)
	}
	fix := k.src.Fix(s.Cursor, "Skip to the last part")
	last := fix.Fresh("last", "tail")
	header := "range " + k.spellCount(fix, s, last)
	if !k.src.Allows(s.call.Pos(), "go1.22") {
		header = fmt.Sprintf("%s := %s; %[1]s > 0; %[1]s--", fix.Fresh("n", "count"), k.spellCount(fix, s, last))
	}
	fix.ReplaceStmt(s.Parent(), last+" := "+k.src.Text(s.call.Args[0]), "for "+header+" {", "\t_, "+last+", _ = "+k.spellCut(fix, s, last), "}")
	for _, read := range reads {
		fix.Replace(read, last)
	}
	k.recordSplit(s, "only for its last part", fix, "skip the other parts with strings.Cut", finding.Longer)
	return true
}
