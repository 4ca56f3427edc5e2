package prealloc

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

// stackBuffer is the number of bytes that append can put on the stack.
const stackBuffer = 32

// literal reports a life that consists of a few appends right after its start.
func (c *checker) literal(l *life) (reported bool) {
	slice, ok := c.Effects.Core(l.expr).(*types.Slice)
	if !ok || l.size != nil || l.inherited || !rewrite.InList(l.start) {
		return false
	}
	appends := c.runOfAppends(l)
	size, known := c.Model.Sizeof(slice.Elem())
	if len(appends) == 0 || !known || size == 0 {
		return false
	}
	last := appends[len(appends)-1]
	growths := growths(int64(l.length), size, appends)
	if growths < 2 || has(between(l.after, last.End(), l.root.Parent().End()), fills) || has(l.all, probes) {
		return false
	}
	cost := check.Cost{
		Rule: ruleLiteral, Node: appends[0], Subject: l.String(),
		What:  fmt.Sprintf("append reallocates %s %d times", l, growths),
		Why:   "its elements are added one by one",
		Price: finding.Price{Nanos: 30 * float64(growths-1), Allocs: growths - 1},
	}
	for _, later := range appends[1:] {
		cost.Also = append(cost.Also, later)
	}
	const advice = "write them in one slice literal"
	if !c.isFinal(l, last.End()) {
		cost.Remedy = finding.Conditional(advice + ", unless it is appended to later or a later element changes an earlier one")
	} else if cost.Fix = c.oneLiteral(l, slice, appends); cost.Fix != nil {
		cost.Remedy = finding.Proven(advice, finding.AsClear)
	}
	c.Record(cost)
	return true
}

// runOfAppends returns the statements right after the start of l that append single elements.
func (c *checker) runOfAppends(l *life) (appends []*ast.AssignStmt) {
	for stmt, ok := l.start.NextSibling(); ok; stmt, ok = stmt.NextSibling() {
		// The two mentions are those of s = append(s, ...): no element may depend on s.
		own := between(l.after, stmt.Node().Pos(), stmt.Node().End())
		isFill := len(own) == 2 && own[0].role == fills && own[0].Cursor == stmt
		if !isFill || appended(stmt.Node().(*ast.AssignStmt)).Ellipsis.IsValid() {
			break
		}
		appends = append(appends, stmt.Node().(*ast.AssignStmt))
	}
	return appends
}

func appended(fill *ast.AssignStmt) *ast.CallExpr { return fill.Rhs[0].(*ast.CallExpr) }

// growths counts the heap allocations that the appends are sure to make, whatever the size classes.
func growths(length, size int64, appends []*ast.AssignStmt) (n int) {
	capacity := length
	if length == 0 {
		capacity = stackBuffer / size
	}
	for _, fill := range appends {
		if length += int64(len(appended(fill).Args) - 1); length > capacity {
			const rounding = 16 // small size classes are at most this far apart
			capacity = (max(length, 2*capacity)*size + rounding - 1) / rounding * rounding / size
			n++
		}
	}
	return n
}

func (c *checker) oneLiteral(l *life, slice *types.Slice, appends []*ast.AssignStmt) *analysis.SuggestedFix {
	var elements []ast.Expr
	if literal, ok := l.value.(*ast.CompositeLit); ok {
		elements = slices.Clone(literal.Elts)
	}
	for _, fill := range appends {
		elements = append(elements, appended(fill).Args[1:]...)
	}
	// A panic in an element must not be seen to leave the slice shorter than it did.
	mayBeSeen := c.exposed(l) || l.root.Kind() == types.ResultVar
	if mayBeSeen || !c.standsAlone(l) || !c.Effects.CanJoin(elements...) {
		return nil
	}
	list, ok := c.elementList(l, slice.Elem(), elements[:l.length], appends)
	if !ok {
		return nil
	}
	fix := c.src.Fix(l.start, "Write one slice literal")
	c.setStart(fix, l, c.typeText(fix, l)+"{"+list+"}")
	fix.ReplaceRange(l.start.Node().End(), appends[len(appends)-1].End(), "")
	return fix.Build()
}

// elementList spells what goes between the braces: one line if that is short, and else a line for
// each append, with the comments and blank lines that lay between them.
func (c *checker) elementList(l *life, elem types.Type, first []ast.Expr, appends []*ast.AssignStmt) (string, bool) {
	spell := func(elements []ast.Expr) string {
		texts := make([]string, len(elements))
		for i, e := range elements {
			texts[i] = c.src.Text(e)
			if literal, ok := e.(*ast.CompositeLit); ok && types.Identical(c.TypesInfo.TypeOf(e), elem) {
				texts[i] = c.src.Between(literal.Lbrace, e.End())
			}
		}
		return strings.Join(texts, ", ")
	}
	margin, all, lines := "\n"+c.src.Indent(l.start.Node().Pos()), first, ""
	if len(first) > 0 {
		lines = margin + spell(first) + ","
	}
	end := l.start.Node().End()
	for _, fill := range appends {
		gap, elements := c.src.Between(end, fill.Pos()), appended(fill).Args[1:]
		if len(elements) == 0 || !strings.HasSuffix(gap, margin) {
			return "", false
		}
		lines, all, end = lines+gap+spell(elements)+",", slices.Concat(all, elements), fill.End()
	}
	const lineRoom = 60
	if line := spell(all); len(line) <= lineRoom && !strings.Contains(line, "\n") && !c.src.HasComment(l.start.Node().End(), end) {
		return line, true
	}
	// Indenting could change a raw string.
	lines = strings.ReplaceAll(strings.ReplaceAll(lines, "\n", "\n\t"), "\n\t\n", "\n\n")
	return lines + margin, !strings.Contains(spell(all), "`") || !strings.Contains(spell(all), "\n")
}
