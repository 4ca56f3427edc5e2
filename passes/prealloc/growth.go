package prealloc

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A subject is what a finding is about, by its text in one declaration.
type subject struct {
	decl ast.Decl
	text string
}

// Record also remembers the subject, which checkGrowth then leaves alone.
func (c *checker) Record(cost check.Cost) {
	c.reported[subject{c.Paths.Decl(cost.Node.Pos()), cost.Subject}] = true
	c.Pass.Record(cost)
}

// checkGrowth reports the slices and builders that get no room, and of which no other rule knows more.
func (c *checker) checkGrowth() {
	reservations := idiom.Reservations(c.Pass)
	seen := map[key]bool{}
	for at := range c.Nodes((*ast.AssignStmt)(nil), (*ast.CallExpr)(nil)) {
		grown := c.grownBy(at)
		if grown == nil {
			continue
		}
		t, ok := c.targetOf(grown)
		if !ok || seen[t.key()] {
			continue
		}
		seen[t.key()] = true
		v, pos := idiom.Holder(c.TypesInfo, grown), at.Node().Pos()
		if v == nil || v.Pkg() != c.Pkg || c.reported[subject{c.Paths.Decl(pos), t.String()}] {
			continue
		}
		if v.IsField() && reservations.For(pos).Has(c.Survey.Key(v)) {
			continue
		}
		if is.A[*ast.CallExpr](at.Node()) {
			c.growingBuilder(t)
		} else {
			c.growingSlice(t)
		}
	}
}

// grownBy returns the slice that a statement appends to, or the builder in a field that a call writes to.
func (c *checker) grownBy(at inspector.Cursor) ast.Expr {
	if assign, ok := at.Node().(*ast.AssignStmt); ok {
		if filled := c.filledBy(assign); filled == assign.Lhs[0] {
			return filled
		}
		return nil
	}
	receiver, method := typed.Method(at.Node())
	if !is.A[*ast.SelectorExpr](receiver) || !slices.Contains(writeMethods, method) {
		return nil
	}
	// What a pointer refers to may have been given room under another name.
	if t := c.TypesInfo.TypeOf(receiver); t != nil && is.Struct(t) && is.BuilderOrBuffer(t) {
		return receiver
	}
	return nil
}

func (c *checker) growingSlice(t target) {
	all := c.mentions(t)
	appends := fillStatements(all)
	if len(appends) == 0 || has(all, probes) || c.entrySize(t.expr) == 0 {
		return
	}
	const (
		ifKnown = ", if its length can be estimated, no other slice shares its memory and it need not stay nil"
		inOwner = "start it in an array in an owner that is never copied, or empty it with [:0] in one that is reused"
	)
	remedy := finding.Remedy{
		Text:     "give it its usual capacity where its owner is created" + ifKnown + "; on the same terms you can " + inOwner,
		Presizes: true, Otherwise: inOwner + ifKnown,
	}
	lives := c.lives(t)
	if isNew := len(lives) > 0 && !lives[0].inherited; isNew || len(t.path) == 0 {
		// The caller of an append-style function brings the room.
		if !isNew || len(lives) > 1 || lives[0].dependsOnCapacity() || !c.growsTwice(lives[0]) {
			return
		}
		remedy.Text, remedy.Otherwise = "create it with its usual capacity"+ifKnown, ""
	}
	cost := check.Cost{
		Rule: ruleGrowth, Node: appends[0].Node(), Subject: t.String(), Price: finding.Price{Nanos: 5, Allocs: 1},
		What: "append may reallocate " + t.String(), Why: "nothing makes room in it",
		Remedy: remedy,
	}
	c.Record(c.withRoom(cost, t))
}

// growsTwice reports whether an append may follow one that has left the stack, and outgrow a small slice.
func (c *checker) growsTwice(l *life) bool {
	appends := fillsIn(l, l.block.Node())
	appends = fillStatements(appends[:min(len(appends), maxFills)])
	var bytes int64
	follows := false
	for i, m := range appends {
		follows = follows || bytes > stackBuffer && c.Paths.Reaches(appends[i-1].pos(), m.pos())
		if n, known := c.added(m.Node().(*ast.AssignStmt)); known && n.isConstant() {
			bytes += n.constant * c.entrySize(l.expr)
		} else {
			bytes += smallSlice
		}
	}
	return follows && bytes > smallSlice
}

// fillStatements returns one of mentions for each statement that fills their target.
func fillStatements(mentions []mention) []mention {
	all := slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return m.role != fills })
	return slices.CompactFunc(all, func(a, b mention) bool { return a.Cursor == b.Cursor })
}

func (c *checker) growingBuilder(t target) {
	var writes []ast.Node
	for _, m := range c.mentions(t) {
		call := m.Parent().Parent()
		if is.A[*ast.CallExpr](call.Node()) && c.grownBy(call) == m.Node() {
			writes = append(writes, call.Node())
		}
	}
	if len(writes) == 0 {
		return
	}
	c.Record(check.Cost{
		Rule: ruleBuilder, Node: writes[0], Also: writes[1:], Subject: t.String(), Price: finding.Price{Nanos: 15, Allocs: 1},
		What: "a write may reallocate " + t.String(), Why: "nothing calls its Grow",
		Remedy: finding.Conditional("call Grow where its owner is created, if the length can be estimated and the owner is not copied or reused"),
	})
}
