package paths

import (
	"go/ast"
	"go/token"
	"go/types"
)

// node walks an expression, or a statement without control flow.
func (w *walker) node(n ast.Node, place Place) {
	if n == nil {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			w.literal(n, place, false)
		case *ast.GoStmt:
			w.call(n.Call, place, false)
		case *ast.CallExpr:
			w.call(n, place, true)
		case *ast.BinaryExpr:
			if n.Op != token.LAND && n.Op != token.LOR {
				return true
			}
			w.node(n.X, place)
			w.mark(n.Y.Pos(), place.forked())
			w.node(n.Y, place.forked())
			w.mark(n.End(), place)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				w.paceBy(w.receivePace(n.X), place)
			}
			return true
		default:
			return true
		}
		return false
	})
}

func (w *walker) call(call *ast.CallExpr, place Place, awaited bool) {
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		w.literal(literal, place, awaited)
	} else {
		w.node(call.Fun, place)
	}
	traits := w.OfCall(call)
	if awaited && traits.Slow {
		w.paceBy(Slow, place)
	}
	for i, arg := range call.Args {
		if literal, ok := ast.Unparen(arg).(*ast.FuncLit); ok {
			w.onceOnly[literal], w.repeated[literal] = traits.Once.Has(i), traits.Repeats.Has(i)
		}
		w.node(arg, place)
	}
}

func (w *walker) literal(literal *ast.FuncLit, outer Place, awaited bool) {
	signature, ok := w.info.TypeOf(literal).(*types.Signature)
	if !ok {
		return
	}
	inner := &walker{layout: w.layout, file: w.file}
	inner.reacher, _ = w.reaches("", literal.Body, signature)
	place := Place{Cold: outer.Cold, Always: outer.Always && awaited, Loop: outer.Loop, Within: literal}
	if w.onceOnly[literal] {
		place = place.chilled()
	}
	w.mark(literal.Pos()+1, place)
	inner.block(literal.Body.List, place)
	w.mark(literal.End(), outer)
	if awaited {
		w.paceBy(w.paces[literal], outer)
	}
}
