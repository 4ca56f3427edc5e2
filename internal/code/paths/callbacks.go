package paths

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
)

// deriveCallbacks finds out how fn uses its func parameters.
func (p *Paths) deriveCallbacks(fn *types.Func, signature *types.Signature, decl *ast.FuncDecl) (traits Traits) {
	var index map[types.Object]Params
	for i := range signature.Params().Len() {
		if param := signature.Params().At(i); is.A[*types.Signature](param.Type().Underlying()) {
			if index == nil {
				index = map[types.Object]Params{}
			}
			index[param] = 1 << i
		}
	}
	if index == nil {
		return traits
	}
	var often Params
	ast.PreorderStack(decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		id, _ := n.(*ast.Ident)
		if param := index[p.info.Uses[id]]; param != 0 && is.A[*ast.CallExpr](stack[len(stack)-1]) {
			switch once, repeated := p.frequency(fn, id, stack); {
			case once:
				traits.Once |= param
			case repeated:
				traits.Repeats |= param
			default:
				often |= param
			}
		}
		return true
	})
	traits.Once &^= often | traits.Repeats
	return traits
}

// frequency tells what the loops and calls on the stack, in fn, make of how often n runs.
func (p *Paths) frequency(fn *types.Func, n ast.Node, stack []ast.Node) (once, repeated bool) {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.ForStmt:
			repeated = repeated || n != parent.Init
		case *ast.RangeStmt:
			repeated = repeated || n == parent.Body
		case *ast.CallExpr:
			arg, _ := n.(ast.Expr)
			if i := slices.Index(parent.Args, arg); i >= 0 && !is.A[*ast.CallExpr](n) {
				callee, recursive := p.OfCall(parent), typeutil.StaticCallee(p.info, parent) == fn
				once, repeated = once || callee.Once.Has(i), repeated || recursive || callee.Repeats.Has(i)
			}
		}
		n = parent
	}
	return once && !repeated, repeated
}
