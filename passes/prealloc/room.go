package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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

// withRoom adds to a cost without a fix the one that gives a local slice a first capacity. The gate
// finds the number in a profile.
//
//	var all []token             var all []token
//	for ... {                   for ... {
//	                                if cap(all) == 0 { all = make([]token, 0, 16) }
//	    all = append(all, t)        all = append(all, t)
//	}                           }
//	                            if cap(all) == 16 { all = all[:len(all):grownCap(len(all), 16)] }
//	return all                  return all
//
// The append follows the reservation at once, so the slice is nil for as long as before. No other code
// gets the slice until the last append is over and it is cut back to the capacity that it had without
// the fix. So it does not matter what that code does with it.
func (c *checker) withRoom(cost check.Cost, t target) check.Cost {
	if cost.Fix != nil || !is.A[*types.Slice](c.Effects.Core(t.expr)) {
		return cost
	}
	appends := fillStatements(c.mentions(t))
	cost.Also = nil
	for _, m := range appends {
		if m.Node() != cost.Node {
			cost.Also = append(cost.Also, m.Node())
		}
	}
	if c.Settings.Extras().Rooms && len(appends) <= maxFills {
		cost.Room = c.sliceRoom(t, appends)
	}
	return cost
}

// The most places at which a fix makes the reservation, and cuts a slice back. More would bury the function.
const maxReservations, maxCuts = 4, 8

func (c *checker) sliceRoom(t target, appends []mention) *check.Room {
	lives := c.lives(t)
	if len(t.path) > 0 || len(lives) != 1 {
		return nil
	}
	l := lives[0]
	switch {
	case !l.declares || l.length > 0:
		return nil // it may start with a capacity
	case has(l.all, sets) || c.Effects.Access(t.root).Has(effects.Addressed|effects.Detached):
		return nil // it may come to hold another slice
	}
	room := &check.Room{Element: c.entrySize(t.expr), Capacities: c.capacities(t, appends)}
	leaks, ok := c.leaks(l, appends)
	if !ok || len(leaks) > maxCuts || len(room.Capacities) == 0 {
		return nil
	}
	if room.Element <= stackBuffer {
		// A few such elements start on the stack, unless the slice is sure to go to the heap.
		if !c.goesToHeap(l, leaks) {
			return nil
		}
		if exit, ok := soleExit(leaks); ok {
			if stackBuffer/room.Element > 2 {
				return nil // three elements then have a capacity of 3 in some builds, and of 4 in others
			}
			if !c.isAlwaysTaken(l, exit, appends) {
				return nil
			}
			room.Exits = []ast.Node{exit.Node()}
		}
	}
	fix := c.src.Fix(appends[0].Cursor, "Give "+t.String()+" a first capacity")
	c.reserveBefore(fix, t, appends)
	c.cutBefore(fix, t, leaks, appends)
	if room.Fix = fix.Build(); room.Fix == nil {
		return nil
	}
	return room
}

// A first capacity is never more than this, however long the slices that were measured.
const (
	maxRoomElements = 32
	maxRoomBytes    = 2048
)

// capacities returns the steps in which appends grow t, from the second on, as far as grownCap knows
// those before. From any of them it grows on as it did.
func (c *checker) capacities(t target, appends []mention) (steps []int64) {
	size, elem := c.entrySize(t.expr), c.Effects.Core(t.expr).(*types.Slice).Elem()
	addsMore := func(m mention) bool {
		call := appended(m.Node().(*ast.AssignStmt))
		return len(call.Args) != 2 || call.Ellipsis.IsValid()
	}
	one := []count{{constant: 1}}
	if size == 0 || size%8 != 0 || slices.ContainsFunc(appends, addsMore) || c.stepWithin(2*size-1, elem, one) != 1 {
		return nil
	}
	for n := int64(2); n <= maxRoomElements; n *= 2 {
		step := c.stepWithin(min((2*n-1)*size, maxRoomBytes), elem, one)
		if step >= n {
			steps = append(steps, step)
		}
		if step != n {
			break
		}
	}
	return steps
}

// leaks returns the places at which other code may get the slice, or tell its capacity: its mentions,
// and the returns that do not name it. It fails if an append may follow one.
func (c *checker) leaks(l *life, appends []mention) (leaks []inspector.Cursor, ok bool) {
	for _, m := range l.all {
		if m.role != fills && m.role != peeks && m.role != testsNil {
			leaks = append(leaks, m.Cursor)
		}
	}
	if l.root.Kind() == types.ResultVar {
		for range l.block.Preorder((*ast.DeferStmt)(nil)) {
			return nil, false // after a recovered panic the caller gets the slice as it is
		}
		for at, stmt := range effects.Returns(l.block.Parent()) {
			if stmt.Results == nil {
				leaks = append(leaks, at)
			}
		}
	}
	last := appends[len(appends)-1]
	end := last.Node().End() // of the code that may append
	for loop := range effects.Loops(last.Cursor) {
		if loop.Node().Pos() > l.root.Pos() {
			end = loop.Node().End()
		}
	}
	isEarly := func(leak inspector.Cursor) bool {
		return leak.Node().Pos() < end && !is.A[*ast.ReturnStmt](rewrite.StatementAround(leak).Node())
	}
	return leaks, !slices.ContainsFunc(leaks, isEarly)
}

// goesToHeap reports whether the compiler finds that the slice escapes.
func (c *checker) goesToHeap(l *life, leaks []inspector.Cursor) bool {
	function, _ := effects.Func(l.block)
	decl, ok := function.Node().(*ast.FuncDecl)
	if !ok || c.Model.Inlinable(c.TypesInfo.Defs[decl.Name].(*types.Func)) {
		return false // it may stay on the stack of a caller
	}
	return slices.ContainsFunc(leaks, c.escapesAt)
}

// escapesAt reports whether the value at is returned, stored behind a pointer or kept by a callee, perhaps in a literal.
func (c *checker) escapesAt(at inspector.Cursor) bool {
	switch kind, i := at.ParentEdge(); kind {
	case edge.ReturnStmt_Results:
		return true
	case edge.UnaryExpr_X:
		return c.Model.AlwaysEscapes(at.Parent().Node().(ast.Expr))
	case edge.KeyValueExpr_Value, edge.CompositeLit_Elts:
		return c.escapesAt(at.Parent())
	case edge.AssignStmt_Rhs:
		field, ok := at.Parent().Node().(*ast.AssignStmt).Lhs[i].(*ast.SelectorExpr)
		return ok && c.TypesInfo.Selections[field] != nil && c.TypesInfo.Selections[field].Indirect()
	case edge.CallExpr_Args:
		call := at.Parent().Node().(*ast.CallExpr)
		callee := typed.Callee(c.TypesInfo, call)
		if callee == nil || callee.Signature().Variadic() && !call.Ellipsis.IsValid() {
			return false
		}
		if _, onValue := typed.MethodOf(c.TypesInfo, call); onValue {
			i++
		}
		return c.Model.AlwaysLeaks(callee, i, 0)
	}
	return is.A[*ast.ReturnStmt](at.Node())
}

// soleExit returns the statement up to which the compiler may keep a short slice on the stack. It does
// so if just one return or assignment hands on the variable itself, as an inlined call does too.
func soleExit(leaks []inspector.Cursor) (exit inspector.Cursor, ok bool) {
	handOvers := 0
	for _, leak := range leaks {
		switch kind := leak.ParentEdgeKind(); {
		case kind == edge.ReturnStmt_Results, kind == edge.AssignStmt_Rhs, is.A[*ast.ReturnStmt](leak.Node()):
			exit, handOvers = rewrite.StatementAround(leak), handOvers+1
		case kind == edge.KeyValueExpr_Value, kind == edge.CompositeLit_Elts:
			return exit, false
		case handOvers == 0:
			exit = rewrite.StatementAround(leak)
		}
	}
	return exit, handOvers <= 1
}

// isAlwaysTaken reports whether exit follows every append, so that a short slice was allocated as well.
func (c *checker) isAlwaysTaken(l *life, exit inspector.Cursor, appends []mention) bool {
	if !is.A[*ast.ReturnStmt](exit.Node()) {
		return l.root.Kind() == types.LocalVar && c.Paths.AlwaysFollows(l.start.Node().Pos(), exit.Node().Pos())
	}
	function, _ := effects.Func(exit)
	if l.block != effects.Body(function) {
		return false // its block may end without it
	}
	for other := range effects.Returns(function) {
		follows := func(m mention) bool { return c.Paths.Reaches(m.pos(), other.Node().Pos()) }
		if other != exit && slices.ContainsFunc(appends, follows) {
			return false
		}
	}
	return true
}

// reserveBefore puts the reservation before each append that may be the first.
func (c *checker) reserveBefore(fix *rewrite.Fix, t target, appends []mention) {
	reservations := 0
	for i, m := range appends {
		if slices.ContainsFunc(appends[:i], func(earlier mention) bool { return c.Paths.Dominates(earlier.pos(), m.pos()) }) {
			continue
		}
		if reservations++; reservations > maxReservations {
			fix.Refuse()
		}
		if len(c.Effects.UsesIn(t.root, appended(m.Node().(*ast.AssignStmt)).Args[1])) > 0 && has(c.mentions(t), testsNil) {
			fix.Refuse() // the element could tell that the slice is no longer nil
		}
		fix.At(m.Cursor).DependsOn(m.Node())
		made := fmt.Sprintf("%s(%s, 0, %s)", fix.Builtin("make"), fix.Type(t.root.Type()), finding.Capacity)
		fix.InsertBefore(m.Cursor, fmt.Sprintf("if %s(%s) == 0 {\n\t%[2]s = %s\n}", fix.Builtin("cap"), t, made))
	}
}

// cutBefore hides the reservation before each leak that may be the first after an append.
func (c *checker) cutBefore(fix *rewrite.Fix, t target, leaks []inspector.Cursor, appends []mention) {
	var cuts []token.Pos
	for _, leak := range leaks {
		stmt := rewrite.StatementAround(leak)
		pos := stmt.Node().Pos()
		if slices.ContainsFunc(appends, func(m mention) bool { return stmt.Contains(m.Cursor) }) {
			fix.Refuse() // the cut would come before that append
		}
		isCut := slices.ContainsFunc(cuts, func(cut token.Pos) bool { return cut == pos || cut < pos && c.Paths.Dominates(cut, pos) })
		if isCut || !slices.ContainsFunc(appends, func(m mention) bool { return c.Paths.Reaches(m.pos(), pos) }) {
			continue
		}
		if cuts = append(cuts, pos); !fix.At(stmt).Sees(t.root) {
			fix.Refuse()
		}
		helper := fix.Helper("grownCap", func() string { return grownCap(fix) })
		fix.InsertBefore(stmt, fmt.Sprintf("if %[1]s(%[2]s) == %[3]s {\n\t%[2]s = %[2]s[:%[4]s(%[2]s):%[5]s(%[4]s(%[2]s), %[3]s)]\n}",
			fix.Builtin("cap"), t, finding.Capacity, fix.Builtin("len"), helper))
	}
}

func grownCap(fix *rewrite.Fix) string {
	return `// %[1]s returns the capacity that append by itself gives n elements, for a slice that was made
// with more room.
func %[1]s(n, room ` + fix.Builtin("int") + `) int {
	size := 1
	for size < n {
		size *= 2
	}
	if 2*size > room {
		return room
	}
	return size
}`
}

// builderRoom is like withRoom for a strings.Builder that gets a few bytes at a time. Its first
// steps are then the powers of two from 8 on. After a longer write they may be others, and from a
// capacity that is not among them some texts take more steps than before.
//
//	                                    if b.Cap() == 0 {
//	                                        b.Grow(32)
//	                                    }
//	b.WriteByte(c)                      b.WriteByte(c)
func (c *checker) builderRoom(w writer) *check.Room {
	const firstStep = 8
	if !c.Settings.Extras().Rooms || !is.Named(w.Type(), "strings", "Builder") || w.shared || len(w.grows) > 0 || len(w.writes) > maxFills {
		return nil
	}
	fix := c.src.Fix(w.writes[0], "Give "+w.Name()+" a first capacity")
	for i, call := range w.writes {
		t, known := c.written(call, w)
		stmt, isStatement := idiom.Statement(call)
		if isShort := known && t.isConstant() && t.constant+t.slack <= firstStep; !isShort || !isStatement {
			return nil
		}
		if !slices.ContainsFunc(w.writes[:i], func(earlier inspector.Cursor) bool { return c.Paths.Dominates(earlier.Node().Pos(), call.Node().Pos()) }) {
			fix.InsertBefore(stmt, fmt.Sprintf("if %s.Cap() == 0 {\n\t%[1]s.Grow(%s)\n}", w.Name(), finding.Capacity))
		}
	}
	room := &check.Room{Fix: fix.Build(), Element: 1, Capacities: []int64{16, 32, 64, 128}}
	if room.Fix == nil {
		return nil
	}
	return room
}
