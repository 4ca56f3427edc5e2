package calls

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

const submatches = `// %[1]s returns the parts of s within the bounds of a match, in room if they fit.
func %[1]s(s string, bounds []int, room []string) []string {
	n := len(bounds) / 2
	if n > len(room) {
		room = make([]string, n)
	}
	for i := range room[:n] {
		if start := bounds[2*i]; start >= 0 {
			room[i] = s[start:bounds[2*i+1]]
		}
	}
	return room[:n]
}`

// checkSubmatch reports a FindStringSubmatch whose slice is only read where it is declared. That
// allocates the bounds of the groups, and then the strings that they select.
//
//	m := re.FindStringSubmatch(s)       var m []string
//	                                    if bounds := re.FindStringSubmatchIndex(s); bounds != nil {
//	                                        m = submatches(s, bounds, make([]string, 16))
//	                                    }
func (k checker) checkSubmatch(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	method, _ := typed.MethodOf(k.TypesInfo, call)
	v := idiom.Temporary(k.Pass, c)
	if v == nil || method == nil {
		return
	}
	if re, isPointer := typed.Pointee(k.TypesInfo.TypeOf(method.X)); !isPointer || !is.Named(re, "regexp", "Regexp") {
		return // it is embedded, or a value
	}
	var lastGroup int64
	for _, use := range k.Effects.Uses(v) {
		if !k.readsInPlace(use.Ident) {
			return
		}
		if index, ok := use.Ident.Parent().Node().(*ast.IndexExpr); ok {
			lastGroup = max(lastGroup, k.integer(index.Index))
		}
	}
	// The bounds of one group stay on the stack of package regexp, so there is only one object anyway.
	const room = 16
	if lastGroup < 2 || lastGroup >= room {
		return
	}
	fix := k.src.Fix(c, "Keep the submatches on the stack")
	for _, name := range []string{"int", "len", "make", "nil", "string"} {
		fix.Builtin(name)
	}
	if !rewrite.InList(c.Parent()) || !k.Effects.CanRepeat(call.Args[0]) || typed.Mentions(call, v.Name()) {
		fix.Refuse()
	}
	helper, bounds, text := fix.Helper("submatches", func() string { return submatches }), fix.Fresh("bounds"), k.src.Text(call.Args[0])
	fix.ReplaceStmt(c.Parent(), "var "+v.Name()+" []string",
		fmt.Sprintf("if %s := %s.FindStringSubmatchIndex(%s); %[1]s != nil {", bounds, k.src.Text(method.X), text),
		fmt.Sprintf("\t%s = %s(%s, %s, make([]string, %d))", v.Name(), helper, text, bounds, room), "}")
	cost := check.Cost{Rule: submatchRule, Node: call, What: "FindStringSubmatch allocates a slice of strings that is not kept", Price: oneAlloc}
	cost.Remedy, cost.Fix = fix.Offer("cut the groups from the string at the bounds that FindStringSubmatchIndex gives", finding.Obscure)
	k.Record(cost)
}

// readsInPlace reports whether the slice at is only indexed, measured, ranged over or compared with nil.
func (k checker) readsInPlace(at inspector.Cursor) bool {
	switch at.ParentEdgeKind() {
	case edge.IndexExpr_X:
		_, access := k.Effects.AccessAt(at.Parent())
		return !access.Has(effects.Addressed)
	case edge.BinaryExpr_X, edge.BinaryExpr_Y, edge.RangeStmt_X:
		return true
	case edge.CallExpr_Args:
		return k.Effects.Builtin(at.Parent().Node().(*ast.CallExpr)) == "len"
	case edge.SliceExpr_X:
		return at.Parent().Node().(*ast.SliceExpr).High == nil && k.readsInPlace(at.Parent())
	}
	return false
}
