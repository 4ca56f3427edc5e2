package alloc

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A slice that only one variable refers to grows in a small buffer on the stack. If it is still
// there at the one statement that hands it on, it is copied to the heap, and a profile blames that
// statement for what is really the append's allocation.
//
//	for ... { list = append(list, x) }
//	return list // allocates, if list is short

// movedSlices notes those statements.
func (n *noter) movedSlices() {
	var grown []*types.Var
	repeated := map[*types.Var]bool{}
	for _, site := range n.Graph.OwnSites() {
		if site.Kind != flow.Growth {
			continue
		}
		v := n.Effects.Var(site.Source.Node.(*ast.CallExpr).Args[0])
		if !is.Local(v) {
			continue
		}
		_, again := repeated[v]
		if !again {
			grown = append(grown, v)
		}
		repeated[v] = again || n.Paths.At(site.Source.Node.Pos()).RepeatsSince(v.Pos())
	}
	for _, v := range grown {
		elem, _ := n.Model.Sizeof(typed.Core(v.Type()).(*types.Slice).Elem())
		if !repeated[v] || elem > target.StackBuffer {
			continue
		}
		if at := n.handover(v); at != nil && !n.Paths.At(at.Pos()).RepeatsSince(v.Pos()) {
			name := n.Model.TypeName(withoutNames(v.Type()))
			n.Record(check.Cost{
				Rule: siteRule, Node: n.Brief(at), Cause: model.Span{From: at.Pos(), To: at.Pos() + 1},
				What: "a copy of " + v.Name() + details(name, 0) + " may be allocated", Why: "a short slice grows on the stack, and leaves it here",
				Subject: finding.SliceMove.String() + " " + name, Price: check.Allocating(1, 0),
				Alloc: &finding.Alloc{Kind: finding.SliceMove, Certainty: finding.Sometimes, Condition: "when it has at most 32 bytes", Type: name},
			})
		}
	}
}

// handover returns the one statement or inlined call that takes the slice out of v, if every other
// use leaves it there.
func (n *noter) handover(v *types.Var) ast.Node {
	var handovers []ast.Node
	for _, use := range n.Effects.Uses(v) {
		at, ok := n.sliceUse(use.Ident)
		if !ok {
			return nil
		} else if at != nil {
			handovers = append(handovers, at)
		}
	}
	if def, ok := n.Effects.Def(v); ok && v.Kind() == types.ResultVar {
		handovers = append(handovers, bareReturns(def)...)
	} else if value, _ := n.Effects.Initializer(v); value != nil && !n.keepsOwnArray(v, value) {
		return nil
	}
	if len(handovers) != 1 {
		return nil
	}
	return handovers[0]
}

// sliceUse returns what a use of a slice variable hands it to, if anything. It fails if the compiler
// loses track of the array there.
func (n *noter) sliceUse(use inspector.Cursor) (handover ast.Node, ok bool) {
	kind, index := use.ParentEdge()
	switch parent := use.Parent().Node(); kind {
	case edge.IndexExpr_X, edge.RangeStmt_X:
		return nil, true
	case edge.ReturnStmt_Results, edge.AssignStmt_Rhs:
		return parent, true
	case edge.SliceExpr_X:
		return nil, n.assignedBack(use)
	case edge.AssignStmt_Lhs:
		assign := parent.(*ast.AssignStmt)
		return nil, len(assign.Lhs) == len(assign.Rhs) && n.keepsOwnArray(n.Effects.Var(assign.Lhs[index]), assign.Rhs[index])
	case edge.CallExpr_Args:
		switch callee := typeutil.Callee(n.TypesInfo, parent.(*ast.CallExpr)).(type) {
		case *types.Builtin:
			return nil, callee.Name() == "len" || callee.Name() == "cap" || n.assignedBack(use)
		case *types.Func:
			if n.Model.Inlinable(callee) {
				return parent, true
			} else if callee.Signature().Recv() != nil {
				index++
			}
			return nil, n.Model.Retains(callee, index) == model.No
		}
	}
	return nil, false
}

// assignedBack reports whether the expression around a use of a variable is assigned to that variable.
func (n *noter) assignedBack(use inspector.Cursor) bool {
	kind, index := use.Parent().ParentEdge()
	return kind == edge.AssignStmt_Rhs && n.Effects.Var(use.Parent().Parent().Node().(*ast.AssignStmt).Lhs[index]) == n.Effects.Var(use.Node().(ast.Expr))
}

// keepsOwnArray reports whether v shares its array with nothing once it is assigned value.
func (n *noter) keepsOwnArray(v *types.Var, value ast.Expr) bool {
	switch value := ast.Unparen(value).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.SliceExpr:
		return n.Effects.Var(value.X) == v
	case *ast.CallExpr:
		return typed.Builtin(n.TypesInfo, value) == "append" && n.Effects.Var(value.Args[0]) == v
	}
	return n.TypesInfo.Types[value].IsNil()
}

// bareReturns lists the return statements without operands of the function that declares a result.
func bareReturns(result inspector.Cursor) (returns []ast.Node) {
	function := slices.Collect(result.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)))[0]
	function.Inspect([]ast.Node{(*ast.ReturnStmt)(nil), (*ast.FuncLit)(nil)}, func(c inspector.Cursor) bool {
		if s, ok := c.Node().(*ast.ReturnStmt); ok && len(s.Results) == 0 {
			returns = append(returns, s)
		}
		return c == function
	})
	return returns
}
