package prealloc

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A text is the least that some statements write.
type text struct {
	count
	slack   int64 // they may write so many bytes more
	widens  bool  // a loop may write up to maxWidening times its count
	inBulk  bool  // a write has no bound
	unknown bool  // they may write any amount more
}

func (t text) and(u text) text {
	return text{t.plus(u.count), t.slack + u.slack, t.widens || u.widens, t.inBulk || u.inBulk, t.unknown || u.unknown}
}

// maxWidening is how many times its reservation a builder may get in small writes. Up to there, the
// steps that it is spared make up for its other steps afterwards, to within 600 bytes.
const maxWidening = 3

// pays reports whether a reservation for t costs no more than growth, whatever is written.
func (t text) pays(isBuilder bool) bool {
	if t.unknown || t.slack > 0 {
		return false
	}
	return !t.widens || isBuilder && !t.inBulk
}

// grow reports a writer that is not told of the text that is sure to come.
//
//	var b strings.Builder               var b strings.Builder
//	                                    b.Grow(len(s))
//	for _, r := range s { ... }         for _, r := range s { ... }
func (c *checker) grow(w writer) {
	first := w.writes[0]
	for first.Parent() != w.decl.Parent() {
		first = first.Parent()
	}
	isRepeated := len(w.writes) > 1 || c.Paths.At(w.writes[0].Node().Pos()).RepeatsSince(w.Pos())
	mayHaveRoom := len(w.grows) > 0 || len(c.Effects.UsesBetween(w.Var, w.Pos(), first.Node().Pos())) > 0
	// Grow changes the capacity and ties a Builder to its address. Nothing else tells.
	if !isRepeated || mayHaveRoom || !w.uses("String", "Len", "Bytes") {
		return
	}
	t, clarity := c.textFrom(first, w), finding.Longer
	isBuilder := is.Named(w.Type(), "strings", "Builder") // a Buffer starts with 64 bytes by itself
	cost := check.Cost{
		Rule: ruleBuilder, Node: w.writes[0].Node(), Also: w.nodes()[1:], Subject: w.Name(), Price: finding.Price{Nanos: 15, Allocs: 1},
		What: "a write may reallocate " + w.Name(), Why: "it starts with no room",
	}
	switch {
	case t.pays(isBuilder) && t.isConstant() && !t.widens && (!isBuilder || t.constant <= 8):
		return // the first allocation has the room
	case t.pays(isBuilder):
		if t.widens {
			clarity = finding.Obscure
		}
	case !isBuilder && !w.shared && w.isOnlyString():
		return // the advice for such a buffer includes Grow
	default:
		cost.Remedy = finding.Conditional("first call " + w.Name() + ".Grow, if the length can be estimated")
		cost.Room = c.builderRoom(w)
		c.Record(cost)
		return
	}
	fix := c.src.Fix(first, "Reserve room in "+w.Name())
	if !c.hasFinalBytes(w) {
		fix.Unless("its Bytes are appended to")
	}
	if t.dwarfsInput(1) && c.panicsAmongWrites(first, w) {
		fix.Unless("a panic often cuts the writes short")
	}
	for _, name := range t.builtins {
		fix.Builtin(name)
	}
	stmt := fmt.Sprintf("%s.Grow(%s)", w.Name(), t.count)
	fix.InsertBefore(first, stmt)
	cost.Remedy, cost.Fix = offer(fix, "first call "+stmt, clarity)
	c.reserved[w.Var] = cost.Fix != nil
	c.Record(cost)
}

// panicsAmongWrites reports whether the statements from first to the last write to w may panic.
func (c *checker) panicsAmongWrites(first inspector.Cursor, w writer) bool {
	writes := w.nodes()
	return c.canPanic(first.Node(), writes...) || c.canPanic(effects.Following(first, writes[len(writes)-1].Pos()), writes...)
}

// textFrom adds up what the statements from first on write to w, as far as that is known before them.
func (c *checker) textFrom(first inspector.Cursor, w writer) (sum text) {
	var past []ast.Node
	for stmt, ok := first, true; ok && len(past) < maxFills; stmt, ok = stmt.NextSibling() {
		own := slices.DeleteFunc(slices.Clone(w.writes), func(call inspector.Cursor) bool { return !stmt.Contains(call) })
		if len(own) > 0 {
			t, counted := c.textOf(stmt, own, w)
			isSure := stmt == first || c.Paths.AlwaysFollows(first.Node().Pos(), stmt.Node().Pos())
			if !counted || !isSure || !c.canMove(t.count, past...) {
				break
			}
			if sum = sum.and(t); own[len(own)-1] == w.writes[len(w.writes)-1] {
				return sum
			}
		}
		past = append(past, stmt.Node())
	}
	sum.unknown = true
	return sum
}

// textOf returns what stmt writes with the given calls, if it is one of them or a loop that runs to its end.
func (c *checker) textOf(stmt inspector.Cursor, calls []inspector.Cursor, w writer) (text, bool) {
	if own, ok := idiom.Statement(calls[0]); ok && own == stmt {
		return c.written(calls[0], w)
	}
	of, counted := c.Paths.Iterations(stmt.Node())
	leaves := func(jump paths.Jump) bool { return jump.Leaves }
	if !counted || slices.ContainsFunc(c.Paths.Jumps(stmt.Node()), leaves) || c.changesBound(stmt, of) {
		return text{}, false
	}
	iterations, ok := c.spell(of)
	isRunes := of.Over != nil && is.Basic(c.Effects.Core(of.Over), types.IsString)
	if !ok || !iterations.isSize() {
		return text{}, false
	}
	writesOwnRune := func(call inspector.Cursor) bool { return isRunes && c.writesRuneOf(stmt.Node().(*ast.RangeStmt), call) }
	loop, least, most := text{}, map[ast.Stmt]int64{}, int64(0)
	for _, call := range calls {
		own, isStmt := idiom.Statement(call)
		switch t, ok := c.written(call, w); {
		case !ok || !isStmt || c.Paths.At(own.Node().Pos()).Loop != stmt.Node():
			loop.unknown = true
		case writesOwnRune(call): // its bytes are among those counted, unless it replaces an invalid one
			least[own.Node().(ast.Stmt)], most, loop.widens = 1, most+1, true
		case t.isConstant():
			if most += t.constant + t.slack; !isRunes { // the bytes of a string overstate its runes
				least[own.Node().(ast.Stmt)] = t.constant
			}
		default:
			loop.unknown = true
		}
	}
	each := count{constant: c.Paths.Least(stmt.Node(), least)}
	loop.widens, loop.unknown = loop.widens || most > each.constant, loop.unknown || most > maxWidening*each.constant
	loop.count = iterations.times(each)
	return loop, each.constant > 0 && c.canRepeat(iterations)
}

// writesRuneOf reports whether call writes the rune that loop has read, perhaps in another case.
func (c *checker) writesRuneOf(loop *ast.RangeStmt, call inspector.Cursor) bool {
	if _, method := typed.Method(call.Node()); method != "WriteRune" {
		return false
	}
	r := call.Node().(*ast.CallExpr).Args[0]
	if slices.Contains([]string{"ToLower", "ToTitle", "ToUpper"}, typed.CalleeIn(c.TypesInfo, r, "unicode")) {
		r = r.(*ast.CallExpr).Args[0]
	}
	v := c.Effects.Var(r)
	return v != nil && v == c.Effects.Var(loop.Value) && c.Effects.Fixed(v)
}

// written returns what one call writes to w, if that is known beforehand or has a small bound.
func (c *checker) written(at inspector.Cursor, w writer) (text, bool) {
	call := at.Node().(*ast.CallExpr)
	receiver, method := typed.Method(call)
	if receiver == nil || c.Effects.Var(receiver) != w.Var {
		return text{}, false
	}
	arg := call.Args[0]
	switch {
	case method == "WriteByte":
		return text{count: count{constant: 1}}, true
	case method == "WriteRune":
		// A Buffer wants room for the longest rune before it writes any but the shortest.
		if r, ok := typed.Integer(c.TypesInfo, arg); ok && (is.Named(w.Type(), "strings", "Builder") || 0 <= r && r < utf8.RuneSelf) {
			return text{count: count{constant: int64(len(string(rune(r))))}}, true
		}
		return text{count: count{constant: 1}, slack: utf8.UTFMax - 1}, true
	case c.isNumber(arg):
		return text{count: count{constant: 1}, slack: longestNumber - 1}, true
	}
	elements, ok := c.Paths.Elements(arg)
	if !ok || c.TypesInfo.Types[arg].IsNil() {
		return text{}, false
	}
	n, ok := c.spell(elements)
	return text{count: n, inBulk: !n.isConstant()}, ok && c.canRepeat(n)
}
