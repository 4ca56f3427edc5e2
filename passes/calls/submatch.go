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
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

const findSubmatches = `// %[1]s is re.FindStringSubmatch(s), but stores the result in room if it fits.
func %[1]s(re *REGEXP, s string, room []string) []string {
	bounds := re.FindStringSubmatchIndex(s)
	if bounds == nil {
		return nil
	}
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
//	m := re.FindStringSubmatch(s)       m := findSubmatches(re, s, make([]string, 16))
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
	for _, name := range []string{"len", "make", "nil", "string"} {
		fix.Builtin(name)
	}
	helper := fix.Helper("findSubmatches", func() string {
		return strings.Replace(findSubmatches, "REGEXP", fix.Qualified("regexp", "Regexp"), 1)
	})
	fix.Replace(call, fmt.Sprintf("%s(%s, %s, make([]string, %d))", helper, k.src.Text(method.X), k.src.Text(call.Args[0]), room))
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
