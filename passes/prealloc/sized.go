package prealloc

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// sizedScratch makes a slice of a size that varies on the stack, if it is small.
//
//	b := make([]byte, n)                var b []byte
//	                                    if 32 < n && n <= 512 {
//	                                        b = make([]byte, 512)[:n:n]
//	                                    } else {
//	                                        b = make([]byte, n)
//	                                    }
//
// Length, capacity and elements are the same either way.
func (c *checker) sizedScratch(l *life, room int64) {
	args := l.value.(*ast.CallExpr).Args
	size := args[len(args)-1]
	width, _ := c.Model.Sizeof(types.Default(c.TypesInfo.TypeOf(size)))
	hasOwnLength := len(args) == 3 && !c.isZero(args[1])
	if c.TypesInfo.Types[size].Value != nil || width < 2 || hasOwnLength || room < leastRoom {
		return
	}
	fix := c.src.Fix(l.start, "Make "+l.String()+" on the stack if it is small")
	fix.TakesStack(sizedRoom)
	if c.Effects.CalleesVary(l.start.Parent().Node()) {
		fix.Unless("a callee keeps it in another build")
	}
	if typed.Mentions(l.value, l.root.Name()) {
		fix.Refuse() // the new declaration would capture it
	}
	n, header := c.src.Text(size), ""
	if !is.A[*ast.Ident](size) {
		n = fix.Fresh("n", "size")
		header = n + " := " + c.src.Text(size) + "; "
	}
	// The compiler puts less than this on the stack by itself, and has less to clear.
	header += fmt.Sprintf("%d < %s && ", stackBuffer/c.entrySize(l.expr), n)
	length, sizes := n, n
	if len(args) == 3 {
		length, sizes = "0", "0, "+n
	}
	t := c.typeText(fix, l)
	onStack := fmt.Sprintf("make(%s, %d)[:%s:%s]", t, room, length, n)
	fix.ReplaceStmt(l.start, fmt.Sprintf("var %s %s", l, t),
		fmt.Sprintf("if %s%s <= %d {\n\t%s = %s\n} else {\n\t%[4]s = make(%[6]s, %s)\n}", header, n, room, l, onStack, t, sizes))
	cost := check.Cost{
		Rule: ruleScratch, Node: l.value, Subject: l.String(), Price: finding.Price{Nanos: 20, Allocs: 1},
		What: "make puts " + l.String() + " on the heap if it is over 32 bytes", Why: "its size is not constant, though it stays in its function",
	}
	advice := fmt.Sprintf("up to %d elements, slice it from make(%s, %[1]d), which is on the stack", room, t)
	cost.Remedy, cost.Fix = offer(fix, advice, finding.Obscure)
	c.Record(cost)
}
