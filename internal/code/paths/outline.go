package paths

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// An outline holds what one walk over a declaration finds, so that little else has to walk it.
type outline struct {
	writes     []write     // in order of position
	branching  []token.Pos // the starts of the func literals and of the operations && and ||, in order
	recovering []token.Pos // the starts of the functions and literals that call recover

	hidden map[types.Object]bool // variables that change through a pointer, a closure or a range clause
}

// A write is a name that is assigned, or whose address is taken.
type write = *ast.Ident

func (p *Paths) outline(decl ast.Decl) *outline {
	o := new(outline)
	p.walk(o, decl, decl.Pos())
	slices.SortFunc(o.writes, func(a, b write) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return o
}

// walk adds root, which is in the function that begins at start, to o.
func (p *Paths) walk(o *outline, root ast.Node, start token.Pos) {
	inLiteral := start != root.Pos()
	note := func(e ast.Expr, hidden bool) {
		id, ok := ast.Unparen(e).(*ast.Ident)
		if !ok {
			return
		}
		if o.writes = append(o.writes, id); !hidden && !inLiteral {
			return
		}
		if obj := p.info.Uses[id]; obj != nil && (hidden || obj.Pos() < start) {
			if o.hidden == nil {
				o.hidden = map[types.Object]bool{}
			}
			o.hidden[obj] = true
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident, *ast.BasicLit:
			return false
		case *ast.FuncLit:
			o.branching = append(o.branching, n.Pos())
			p.walk(o, n.Body, n.Pos())
			return false
		case *ast.BinaryExpr:
			if is.ShortCircuit(n) {
				o.branching = append(o.branching, n.Pos())
			}
		case *ast.CallExpr:
			if p.callsBuiltin(n, "recover") {
				o.recovering = append(o.recovering, start)
			}
		case *ast.AssignStmt:
			for _, e := range n.Lhs {
				note(e, false)
			}
		case *ast.IncDecStmt:
			note(n.X, false)
		case *ast.RangeStmt:
			note(n.Key, true)
			note(n.Value, true)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				note(n.X, true)
			}
		}
		return true
	})
}

// branches reports whether n holds a func literal or an optional operand.
func (o *outline) branches(n ast.Node) bool {
	i, _ := slices.BinarySearch(o.branching, n.Pos())
	return i < len(o.branching) && o.branching[i] < n.End()
}

// changes reports whether v may change while n runs.
func (p *Paths) changes(v types.Object, n ast.Node) bool {
	o := p.unitAt(n.Pos()).outline
	at := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(o.writes, pos, func(w write, pos token.Pos) int { return cmp.Compare(w.Pos(), pos) })
		return i
	}
	return o.hidden[v] || slices.ContainsFunc(o.writes[at(n.Pos()):at(n.End())], func(w write) bool { return w.Name == v.Name() && p.info.Uses[w] == v })
}

// noteWrittenErrors notes the package-level error variables that change.
func (p *Paths) noteWrittenErrors(note survey.Noter) {
	for _, u := range p.units {
		for _, w := range u.outline.writes {
			if v := p.pass.Pkg.Scope().Lookup(w.Name); is.A[*types.Var](v) && p.info.Uses[w] == v && isError(v.Type()) {
				note(w.Pos(), p.survey.Key(v), "")
			}
		}
	}
}
