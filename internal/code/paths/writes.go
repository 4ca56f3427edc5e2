package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// writes tells where variables change after their declaration.
type writes struct {
	at     map[types.Object][]token.Pos // ascending
	hidden map[types.Object]bool        // also through a pointer, a closure or a range clause
}

func newWrites() *writes {
	return &writes{at: map[types.Object][]token.Pos{}, hidden: map[types.Object]bool{}}
}

func (p *Paths) localWrites(decl ast.Decl) *writes {
	w := newWrites()
	w.scan(p.info, decl, decl.Pos(), func(obj types.Object) bool { return !is.Global(obj) })
	return w
}

func (p *Paths) noteGlobalWrites(note survey.Noter) {
	w := newWrites()
	for _, u := range p.units {
		w.scan(p.info, u.decl, u.pos, func(obj types.Object) bool { return is.Global(obj) && isError(obj.Type()) })
	}
	for v, positions := range w.at {
		for _, pos := range positions {
			note(pos, p.survey.Key(v), "")
		}
	}
}

// scan notes the writes in root, which is in the function that begins at start.
func (w *writes) scan(info *types.Info, root ast.Node, start token.Pos, wanted func(types.Object) bool) {
	note := func(e ast.Expr, hidden bool) {
		if id, ok := ast.Unparen(e).(*ast.Ident); ok {
			if obj := info.Uses[id]; obj != nil && wanted(obj) {
				w.at[obj] = append(w.at[obj], id.Pos())
				w.hidden[obj] = w.hidden[obj] || hidden || obj.Pos() < start
			}
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			w.scan(info, n.Body, n.Pos(), wanted)
			return false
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

func (w *writes) within(v types.Object, n ast.Node) bool {
	i, _ := slices.BinarySearch(w.at[v], n.Pos())
	return w.hidden[v] || i < len(w.at[v]) && w.at[v][i] < n.End()
}

func (p *Paths) object(e ast.Expr) types.Object { return typed.Object(p.info, e) }
