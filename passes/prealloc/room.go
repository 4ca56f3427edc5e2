package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// withRoom adds to a cost without a fix the one that gives its slice a first capacity. The gate
// finds the number in a profile.
//
//	                                    if cap(l.tokens) == 0 {
//	                                        l.tokens = make([]token, 0, 16)
//	                                    }
//	l.tokens = append(l.tokens, t)      l.tokens = append(l.tokens, t)
//
// The append follows at once and would have allocated, so the slice is nil for as long as before and
// takes no more objects. Only its capacity differs.
func (c *checker) withRoom(cost check.Cost, t target) check.Cost {
	if cost.Fix != nil || !is.A[*types.Slice](c.Effects.Core(t.expr)) {
		return cost
	}
	all := c.mentions(t)
	appends := slices.DeleteFunc(slices.Clone(all), func(m mention) bool { return m.role != fills })
	appends = slices.CompactFunc(appends, sameStatement)
	cost.Also = nil
	for _, m := range appends {
		if m.Node() != cost.Node {
			cost.Also = append(cost.Also, m.Node())
		}
	}
	if !c.Settings.Extras().Rooms || len(appends) > maxFills || has(all, probes) {
		return cost
	}
	room := &check.Room{Element: c.entrySize(t.expr), Capacities: c.capacities(t, appends)}
	if len(room.Capacities) == 0 {
		return cost
	}
	if room.Element <= stackBuffer && !c.isBehindPointer(t) {
		// A few such elements start on the stack, and stay there unless the slice leaves.
		if room.Exits = c.exits(t, all); room.Exits == nil {
			return cost
		}
	}
	if room.Fix = c.firstCapacity(t, appends); room.Fix != nil && c.hidesCapacity(t, all) {
		cost.Room = room
	}
	return cost
}

// A first capacity is never more than this, however long the slices that were measured.
const (
	maxRoomElements = 32
	maxRoomBytes    = 2048
)

// capacities returns the steps in which appends grow t, but for the first. From any of them it grows on as it did.
func (c *checker) capacities(t target, appends []mention) []int64 {
	var adds []count
	for _, m := range appends {
		n, known := c.added(m.Node().(*ast.AssignStmt))
		if !known {
			return nil
		}
		adds = append(adds, n)
	}
	var steps []int64
	size, elem := c.entrySize(t.expr), c.Effects.Core(t.expr).(*types.Slice).Elem()
	for bytes := min(maxRoomElements*size, maxRoomBytes); bytes > 0; {
		step := c.stepWithin(bytes, elem, adds)
		steps, bytes = append(steps, step), (step-1)*size
	}
	steps = slices.DeleteFunc(steps, func(step int64) bool { return step == 0 })
	slices.Reverse(steps)
	return steps[min(1, len(steps)):]
}

// firstCapacity puts the reservation before each append that may be the first.
func (c *checker) firstCapacity(t target, appends []mention) *analysis.SuggestedFix {
	fix := c.src.Fix(appends[0].Cursor, "Give "+t.String()+" a first capacity")
	name := t.String()
	for i, m := range appends {
		fill := m.Node().(*ast.AssignStmt)
		isLater := slices.ContainsFunc(appends[:i], func(earlier mention) bool { return c.Paths.Dominates(earlier.pos(), m.pos()) })
		if isLater {
			continue
		}
		fix.At(m.Cursor).DependsOn(m.Node())
		stmts := c.evaluateFirst(fix, t, fill)
		made := fmt.Sprintf("%s(%s, 0, %s)", fix.Builtin("make"), fix.Type(c.TypesInfo.TypeOf(t.expr)), finding.Capacity)
		fix.InsertBefore(m.Cursor, append(stmts, fmt.Sprintf("if %s(%s) == 0 {\n\t%[2]s = %s\n}", fix.Builtin("cap"), name, made))...)
	}
	return fix.Build()
}

// evaluateFirst returns the statement that takes an element out of fill, if evaluating it could
// see the slice between the reservation and the append, or end the function there.
func (c *checker) evaluateFirst(fix *rewrite.Fix, t target, fill *ast.AssignStmt) []string {
	call := appended(fill)
	isPrivate := len(t.path) == 0 && t.root.Kind() == types.LocalVar && !c.Effects.Access(t.root).Has(effects.Addressed|effects.Captured)
	isHarmless := func(e ast.Expr) bool {
		// Without the slice in it, an element that panics leaves behind only a variable that is dead.
		return len(c.Effects.UsesIn(t.root, e)) == 0 && isPrivate || c.Effects.Inert(e) && !c.Effects.MayChange(fill, e)
	}
	elements := call.Args[1:]
	if !slices.ContainsFunc(elements, func(e ast.Expr) bool { return !isHarmless(e) }) {
		return nil
	}
	// The compiler evaluates the calls of a statement before it reads the slice, so the order stays.
	if len(elements) > 1 || !hasOwnType(elements[0]) || c.src.HasComment(call.Lparen, elements[0].Pos()) {
		fix.Refuse()
	}
	name := fix.Fresh("elem", "added")
	fix.Replace(elements[0], name)
	return []string{name + " := " + fix.AtMargin(elements[0])}
}

// hasOwnType reports whether e takes no part of its type from where it stands, as a shift or a comparison can.
func hasOwnType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr, *ast.CompositeLit, *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

// builderRoom is like withRoom for a strings.Builder that gets a few bytes at a time. Its first
// steps are then the powers of two from 8 on.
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

// isBehindPointer reports whether t is a field that is reached through a pointer. What is stored there is on the heap.
func (c *checker) isBehindPointer(t target) bool {
	for e := t.expr; is.A[*ast.SelectorExpr](e); e = e.(*ast.SelectorExpr).X {
		if c.TypesInfo.Selections[e.(*ast.SelectorExpr)].Indirect() {
			return true
		}
	}
	return false
}

// exits returns the statements that return or store t, or none unless one runs in every call that succeeds.
func (c *checker) exits(t target, all []mention) (exits []ast.Node) {
	def, _ := c.Effects.Def(t.root)
	function, _ := effects.Func(def)
	decl, ok := function.Node().(*ast.FuncDecl)
	if !ok || c.Model.Inlinable(c.TypesInfo.Defs[decl.Name].(*types.Func)) {
		return nil // what it returns may stay on the stack of a caller
	}
	isStored := false
	for _, m := range all {
		if stmt := c.exitOf(m); stmt != nil {
			exits = append(exits, stmt)
			isStored = isStored || is.A[*ast.AssignStmt](stmt) && c.Paths.AlwaysFollows(all[0].pos(), stmt.Pos())
		}
	}
	bare, drops := c.returnsBetween(function, all[0].pos(), decl.End(), t.root, exits)
	if isReturned := decl.Type.Results != nil && !drops; !isStored && !isReturned {
		return nil
	}
	return append(exits, bare...)
}

// exitOf returns the statement that returns the value of m or stores it on the heap, perhaps in a literal, or nil.
func (c *checker) exitOf(m mention) ast.Node {
	if m.role != returns && m.role != shares {
		return nil
	}
	for at := m.Cursor; ; at = at.Parent() {
		switch kind, i := at.ParentEdge(); kind {
		case edge.KeyValueExpr_Value, edge.CompositeLit_Elts, edge.UnaryExpr_X:
		case edge.ReturnStmt_Results:
			return at.Parent().Node()
		case edge.AssignStmt_Rhs:
			if field, ok := c.targetOf(at.Parent().Node().(*ast.AssignStmt).Lhs[i]); ok && c.isBehindPointer(field) {
				return at.Parent().Node()
			}
			return nil
		default:
			return nil
		}
	}
}
