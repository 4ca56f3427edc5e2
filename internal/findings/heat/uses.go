package heat

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A manner says what a use does with its function.
type manner uint8

const (
	kept     manner = iota // stores it or passes it on, for anyone to call at any time
	called                 // calls it
	repeated               // passes it to a function that calls it in a loop
	once                   // passes it to a function that calls it once for all time
)

// The table of uses files its notes under one of these and the key of a function.
const (
	mentioned    = "mentioned " // outside tests, by another function
	usedWarmly   = "warm "      // in a way that makes it warm
	calledBy     = "by "        // the value is a function whose level it shares
	callsOf      = "calls "     // the value is a callee that shares its level, a tab and its own name
	calledHotly  = "hot"        // with no key; the value is a callee of marked code, a tab and the caller's name
	calledInLoop = "loop "      // the value is the work of an iteration
	inInterface  = "abstract "  // with a method's name in place of a key
)

func (m *Map) noteUses(note survey.Noter) {
	info := m.pass.TypesInfo
	for file := range m.inspector.Root().Children() {
		for decl := range file.Children() {
			if !m.survey.Covers(decl.Node().Pos()) {
				continue
			}
			for c := range decl.Preorder((*ast.Ident)(nil), (*ast.InterfaceType)(nil)) {
				switch n := c.Node().(type) {
				case *ast.InterfaceType:
					m.noteInterface(note, n)
				case *ast.Ident:
					if fn, ok := info.Uses[n].(*types.Func); ok && fn.Pkg() == m.pass.Pkg {
						m.noteUse(note, n.Pos(), m.survey.Key(fn), m.mannerAt(c))
					}
				}
			}
		}
	}
}

func (m *Map) noteInterface(note survey.Noter, iface *ast.InterfaceType) {
	for _, method := range iface.Methods.List {
		if len(method.Names) > 0 && !is.TestFile(m.pass.Fset, iface.Pos()) {
			note(iface.Pos(), inInterface+method.Names[0].Name, "")
		}
	}
}

func (m *Map) noteUse(note survey.Noter, pos token.Pos, target string, manner manner) {
	place := m.paths.At(pos)
	everyIteration := manner == called && place.OwnLoop() != nil && place.Unconditional()
	if is.TestFile(m.pass.Fset, pos) {
		if everyIteration && m.isBenchmarkLoop(place.Loop) {
			note(place.Loop.Pos(), calledInLoop+target, "0")
		}
		return
	}
	heat, open := m.own(pos)
	decl := m.paths.Decl(pos)
	user, name := m.identify(decl)
	if heat.Cold == finding.RarePath && m.neverSucceeds(decl) {
		heat, open = m.declared(decl) // as in: serve(); os.Exit(0)
	}
	if user != target {
		note(pos, mentioned+target, "")
	}
	switch {
	case manner == once:
		return
	case manner == kept:
		note(pos, usedWarmly+target, "")
		return
	case heat.Level == finding.Hot:
		note(pos, calledHotly, target+"\t"+name)
	case open:
		note(pos, calledBy+target, user)
		note(pos, callsOf+user, target+"\t"+name)
	}
	// A generated file is cold because no one edits it, not because it seldom runs.
	if heat.Level != finding.Cold || heat.Cold == finding.Generated {
		note(pos, usedWarmly+target, "")
	}
	switch {
	case heat.Level == finding.Cold && !open:
	case everyIteration:
		note(place.Loop.Pos(), calledInLoop+target, strconv.Itoa(int(m.work(place.Loop))))
	case manner == repeated:
		note(pos, calledInLoop+target, "0")
	}
}

// neverSucceeds reports whether all paths of a function are failure paths, so that they tell nothing.
func (m *Map) neverSucceeds(decl ast.Decl) bool {
	traits := m.paths.Of(m.function(decl))
	return traits.Exits || traits.Fails
}

// function returns the function that decl declares, or nil.
func (m *Map) function(decl ast.Decl) (fn *types.Func) {
	if decl, ok := decl.(*ast.FuncDecl); ok {
		fn, _ = m.pass.TypesInfo.Defs[decl.Name].(*types.Func)
	}
	return fn
}

// identify returns the key and the name of a function's declaration.
func (m *Map) identify(decl ast.Decl) (key, name string) {
	if fn := m.function(decl); fn != nil {
		return m.survey.Key(fn), finding.FuncName(decl.(*ast.FuncDecl))
	}
	return "", "an initialiser"
}

// mannerAt says what the code around c does with the function there.
func (m *Map) mannerAt(c inspector.Cursor) manner {
	partOfOperand := []edge.Kind{edge.SelectorExpr_Sel, edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X}
	for slices.Contains(partOfOperand, c.ParentEdgeKind()) {
		c = c.Parent()
	}
	switch kind, i := c.ParentEdge(); kind {
	case edge.CallExpr_Fun:
		return called
	case edge.CallExpr_Args:
		if traits := m.paths.OfCall(c.Parent().Node().(*ast.CallExpr)); traits.Once.Has(i) {
			return once
		} else if traits.Repeats.Has(i) {
			return repeated
		}
	}
	return kept
}

// isBenchmarkLoop reports whether b.N, b.Loop or pb.Next drives loop.
func (m *Map) isBenchmarkLoop(loop ast.Node) bool {
	var driver ast.Expr
	switch loop := loop.(type) {
	case *ast.ForStmt:
		driver = loop.Cond
	case *ast.RangeStmt:
		driver = loop.X
	}
	if driver == nil {
		return false
	}
	for n := range ast.Preorder(driver) {
		id, ok := n.(*ast.Ident)
		if ok && slices.Contains([]string{"N", "Loop", "Next"}, id.Name) && is.From("testing", m.pass.TypesInfo.Uses[id]) {
			return true
		}
	}
	return false
}
