package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// A target is a slice or map that a function fills: a local variable, or a field of one.
type target struct {
	root *types.Var
	path []int // of fields from root
	expr ast.Expr
}

type key struct {
	root *types.Var
	path string
}

func (t target) key() key { return key{t.root, fmt.Sprint(t.path)} }

func (t target) String() string { return types.ExprString(t.expr) }

// filledBy returns s for s = append(s, ...) and m for m[k] = v, or else nil.
func (c *checker) filledBy(assign *ast.AssignStmt) ast.Expr {
	if assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return nil
	}
	if index, ok := assign.Lhs[0].(*ast.IndexExpr); ok && is.A[*types.Map](c.Effects.Core(index.X)) {
		return index.X
	}
	if call, ok := assign.Rhs[0].(*ast.CallExpr); ok && c.Effects.Builtin(call) == "append" && c.Effects.Same(assign.Lhs[0], call.Args[0]) {
		return assign.Lhs[0]
	}
	return nil
}

// maxUses keeps the work on one variable bounded.
const maxUses = 500

func (c *checker) targetOf(e ast.Expr) (target, bool) {
	t := target{expr: e}
	for {
		selector, ok := e.(*ast.SelectorExpr)
		if !ok || c.TypesInfo.Selections[selector] == nil {
			break
		}
		t.path, e = slices.Concat(c.TypesInfo.Selections[selector].Index(), t.path), selector.X
	}
	t.root = c.Effects.Var(e)
	return t, t.root != nil && !is.Global(t.root) && len(c.Effects.Uses(t.root)) <= maxUses
}

// A role says what a mention does with a target.
type role uint8

const (
	fills    role = iota
	sets          // gives it another value
	peeks         // cannot tell a reserved slice from one that grew
	testsNil      // compares it with nil
	returns       // ends the function with it
	shares        // may keep a reference to it
	probes        // depends on its capacity
)

type mention struct {
	inspector.Cursor // for fills and sets, the statement
	role             role
	value            ast.Expr // that sets assigns, if known
}

func (m mention) pos() token.Pos { return m.Node().Pos() }

// mentions returns what the function does with t, in the order of the source.
func (c *checker) mentions(t target) []mention {
	var all []mention
	uses := c.Effects.Uses(t.root)
	for i, use := range uses {
		at, depth, related := c.follow(use.Ident, t.path)
		if !related {
			continue
		}
		m := c.classify(at, depth == len(t.path), i == len(uses)-1)
		if use.Access.Has(effects.Detached) && m.role != probes {
			// A func literal may run at any time.
			if m.role <= sets {
				m.role = probes
			} else if m.role != peeks {
				m.role = shares
			}
		}
		all = append(all, m)
	}
	return all
}

// follow goes from a use of a variable along path for as long as the selectors around it do.
// It fails if they lead to another field.
func (c *checker) follow(at inspector.Cursor, path []int) (_ inspector.Cursor, depth int, related bool) {
	for depth < len(path) && at.ParentEdgeKind() == edge.SelectorExpr_X {
		selection := c.TypesInfo.Selections[at.Parent().Node().(*ast.SelectorExpr)]
		if selection.Kind() != types.FieldVal {
			break
		}
		steps := selection.Index()
		if len(steps) > len(path)-depth || !slices.Equal(steps, path[depth:depth+len(steps)]) {
			return at, depth, false
		}
		at, depth = at.Parent(), depth+len(steps)
	}
	return at, depth, true
}

// classify finds the role of the expression at, which is the target if exact and else holds it.
func (c *checker) classify(at inspector.Cursor, exact, last bool) mention {
	parent := at.Parent()
	kind, i := at.ParentEdge()
	if kind == edge.AssignStmt_Lhs {
		assign := parent.Node().(*ast.AssignStmt)
		switch {
		case exact && c.filledBy(assign) == at.Node():
			return mention{Cursor: parent, role: fills}
		case exact && len(assign.Lhs) == len(assign.Rhs):
			return mention{parent, sets, assign.Rhs[i]}
		}
		return mention{Cursor: parent, role: sets}
	}
	if assign, ok := parent.Parent().Node().(*ast.AssignStmt); ok && exact && c.filledBy(assign) == at.Node() {
		return mention{Cursor: parent.Parent(), role: fills}
	}
	role := shares
	if exact {
		role = c.roleOfValue(at, last)
	}
	if role == shares && is.InReturn(at) {
		role = returns
	}
	return mention{Cursor: at, role: role}
}

func (c *checker) roleOfValue(at inspector.Cursor, last bool) role {
	switch parent := at.Parent().Node().(type) {
	case *ast.BinaryExpr:
		return testsNil
	case *ast.RangeStmt:
		// The loop keeps the old slice, which sees later stores only until an append moves the new one.
		if v := c.Effects.Var(parent.X); v != nil && c.Effects.AccessIn(v, parent.Body).Has(effects.Written) {
			return probes
		}
	case *ast.IndexExpr:
		if _, access := c.Effects.AccessAt(at.Parent()); !access.Has(effects.Addressed) {
			return peeks
		}
	case *ast.CallExpr:
		switch {
		case c.Effects.Builtin(parent) == "append" && parent.Args[0] == at.Node():
			return c.roleOfAppend(at.Parent(), last)
		case c.Effects.Builtin(parent) == "copy", c.reorders(at.Parent()):
			return peeks
		}
	}
	switch {
	case c.probe.ShowsCapacity(at):
		return probes
	case c.Effects.BorrowedWithinLength(at):
		return peeks
	}
	return shares
}

// roleOfAppend judges append(target, ...). If the result goes elsewhere, the capacity decides
// whether it shares memory with the target and with other such results.
func (c *checker) roleOfAppend(call inspector.Cursor, last bool) role {
	if assign, ok := call.Parent().Node().(*ast.AssignStmt); ok && c.filledBy(assign) == assign.Lhs[0] {
		return peeks
	}
	for range effects.Loops(call) {
		return probes
	}
	if last && is.InReturn(call) {
		return returns
	}
	return probes
}

// reorders reports whether call is a statement such as slices.Sort(s).
func (c *checker) reorders(call inspector.Cursor) bool {
	fn := typeutil.StaticCallee(c.TypesInfo, call.Node().(*ast.CallExpr))
	sorts := fn != nil && (is.From("sort", fn) || is.From("slices", fn))
	return sorts && call.ParentEdgeKind() == edge.ExprStmt_X
}
