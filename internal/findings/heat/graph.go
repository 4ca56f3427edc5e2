package heat

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A use is a mention of a function or literal.
type use struct {
	pos    token.Pos
	target *body
	manner manner
	inline bool   // target is a literal that is written at pos
	starts bool   // it is the call of a go statement
	steps  int    // what it takes from the reach
	callee string // that a repeated target is passed to
}

// A manner says what a use does with its function.
type manner uint8

const (
	stored   manner = iota // keeps it, for anyone to call at any time
	called                 // calls it
	passed                 // passes it to a function that may call or keep it
	repeated               // passes it to a function that calls it in a loop
	once                   // passes it to a function that calls it once for all time
)

// A graph links the bodies of a package while they are being found.
type graph struct {
	*Map
	info    *types.Info
	order   []*body
	named   map[types.Object][]*body // functions, and the literals assigned to a variable
	methods map[string][]*types.Func // concrete ones, by name
	choices map[*types.Func][]*body  // the implementations of an interface's method
}

func (m *Map) build() {
	m.bodies, m.work = map[ast.Node]*body{}, map[stretch]int{}
	m.forTests, m.isTool = m.isTestPackage(), m.isToolPackage()
	g := &graph{
		Map: m, info: m.pass.TypesInfo,
		named: map[types.Object][]*body{}, methods: map[string][]*types.Func{}, choices: map[*types.Func][]*body{},
	}
	for _, file := range m.pass.Files {
		m.declare(file)
	}
	root := m.inspector.Root()
	for c := range root.Preorder((*ast.FuncDecl)(nil), (*ast.GenDecl)(nil), (*ast.FuncLit)(nil)) {
		g.add(c)
	}
	for c := range root.Preorder((*ast.Ident)(nil), (*ast.FuncLit)(nil), (*ast.InterfaceType)(nil)) {
		g.link(c)
	}
	for _, b := range g.order {
		g.weight(b)
		if b.name != "" && (b.open || !b.used) && !b.test {
			b.raise(rate{level: finding.Warm})
		}
	}
	g.spread()
}

func (g *graph) add(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.FuncDecl:
		if fn, ok := g.info.Defs[n.Name].(*types.Func); ok {
			g.named[fn] = []*body{g.bodies[n]}
			if n.Recv != nil && !g.bodies[n].test {
				g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
			}
		}
	case *ast.FuncLit:
		owner := g.bodies[g.paths.Decl(n.Pos())]
		if owner == nil {
			return // in a constant expression
		}
		g.bodies[n] = &body{syntax: n, test: owner.test, chore: g.isTool, fixed: owner.fixed && owner.name != "init"}
		if v := g.assignee(c); v != nil {
			g.named[v] = append(g.named[v], g.bodies[n])
		}
	}
	if b := g.bodies[c.Node()]; b != nil {
		g.order = append(g.order, b)
	}
}

// assignee returns the variable that the expression at c is assigned to, or nil.
func (g *graph) assignee(c inspector.Cursor) *types.Var {
	var name *ast.Ident
	switch kind, i := c.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		name, _ = c.Parent().Node().(*ast.AssignStmt).Lhs[i].(*ast.Ident)
	case edge.ValueSpec_Values:
		name = c.Parent().Node().(*ast.ValueSpec).Names[i]
	}
	v, _ := g.info.ObjectOf(name).(*types.Var)
	return v
}

// link records the uses that the node at c makes.
func (g *graph) link(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.FuncLit:
		// A literal in a local variable runs where the variable is used.
		if v := g.assignee(c); v == nil || v.Kind() != types.LocalVar {
			u := g.useAt(c)
			u.inline, u.steps = true, 0
			g.record(c, u, g.bodies[n])
		}
	case *ast.InterfaceType:
		for _, field := range n.Methods.List {
			for _, name := range field.Names {
				for _, fn := range g.methods[name.Name] {
					g.named[fn][0].open = true
				}
			}
		}
	case *ast.Ident:
		obj := g.info.Uses[n]
		if fn, ok := obj.(*types.Func); ok {
			g.linkFunc(c, fn.Origin())
		} else if targets := g.named[obj]; targets != nil && c.ParentEdgeKind() != edge.AssignStmt_Lhs {
			g.record(c, g.useAt(c), targets...)
		}
	}
}

func (g *graph) linkFunc(c inspector.Cursor, fn *types.Func) {
	switch {
	case g.named[fn] != nil:
		g.record(c, g.useAt(c), g.named[fn]...)
	case fn.Pkg() == g.pass.Pkg:
		// Each implementation gets only its share of the calls.
		targets, u := g.implementations(fn), g.useAt(c)
		u.steps += bits.Len(uint(len(targets)))
		if u.manner == called && u.steps < reachOfPromise {
			g.record(c, u, targets...)
		}
	case is.From("sort", fn) && (fn.Name() == "Sort" || fn.Name() == "Stable"):
		if call, ok := operand(c).Parent().Node().(*ast.CallExpr); ok && len(call.Args) == 1 {
			less, _, _ := types.LookupFieldOrMethod(g.info.TypeOf(call.Args[0]), false, nil, "Less")
			g.record(c, use{pos: call.Pos(), manner: repeated, callee: "sort." + fn.Name()}, g.named[less]...)
		}
	}
}

// implementations returns the methods of this package that a call of an interface's method can reach.
func (g *graph) implementations(method *types.Func) []*body {
	targets, known := g.choices[method]
	if known || method.Signature().Recv() == nil {
		return targets
	}
	if iface, ok := method.Signature().Recv().Type().Underlying().(*types.Interface); ok {
		for _, fn := range g.methods[method.Name()] {
			if t := fn.Signature().Recv().Type(); types.Implements(t, iface) || types.Implements(types.NewPointer(t), iface) {
				targets = append(targets, g.named[fn]...)
			}
		}
	}
	g.choices[method] = targets
	return targets
}

// operand returns the whole expression, such as (x.f[T]), that denotes the function named at c.
func operand(c inspector.Cursor) inspector.Cursor {
	for {
		switch c.ParentEdgeKind() {
		case edge.SelectorExpr_Sel, edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X:
			c = c.Parent()
		default:
			return c
		}
	}
}

// useAt says what the code around c does with the function there.
func (g *graph) useAt(c inspector.Cursor) use {
	u := use{pos: c.Node().Pos(), steps: 1}
	c = operand(c)
	switch kind, i := c.ParentEdge(); kind {
	case edge.CallExpr_Fun:
		u.manner, u.starts = called, c.Parent().ParentEdgeKind() == edge.GoStmt_Call
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		callee := typeutil.Callee(g.info, call)
		switch traits := g.paths.OfCall(call); callee.(type) {
		case *types.Builtin, *types.TypeName, nil:
		default:
			if u.manner = passed; traits.Once.Has(i) {
				u.manner = once
			} else if traits.Repeats.Has(i) {
				u.manner, u.callee = repeated, g.qualified(callee)
			}
		}
	}
	return u
}

func (g *graph) qualified(fn types.Object) string {
	if fn.Pkg() == g.pass.Pkg || fn.Parent() == nil {
		return fn.Name()
	}
	return fn.Pkg().Name() + "." + fn.Name()
}

func (g *graph) record(c inspector.Cursor, u use, targets ...*body) {
	user := g.bodies[g.paths.Decl(u.pos)]
	for literal := range c.Parent().Enclosing((*ast.FuncLit)(nil)) {
		user = g.bodies[literal.Node()]
		break
	}
	if user == nil {
		return
	}
	for _, u.target = range targets {
		user.uses = append(user.uses, u)
		u.target.used = u.target.used || !user.test && u.target != user
	}
}
