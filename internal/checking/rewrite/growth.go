package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/typed"
)

// mostNodes bounds the nodes that the edits add. A token seldom makes one, and never more than two.
func (f *Fix) mostNodes() (n int) {
	for _, e := range f.edits {
		scan(e.text, func(int, token.Token, string) { n += 2 })
	}
	return n
}

// addedCost bounds what the edits add to the cost of inlining the function, literal or loop at.
func (f *Fix) addedCost(at inspector.Cursor) int {
	body := effects.Body(at).Node().(*ast.BlockStmt)
	text := "func()"
	for _, piece := range f.splice(body, f.editsIn(body)) {
		text += piece
	}
	edited, err := parser.ParseExpr(text)
	literal, ok := edited.(*ast.FuncLit)
	if err != nil || !ok {
		return unlimited
	}
	before, after := f.measure(body), f.measure(literal.Body)
	added := after.nodes - before.nodes
	for callee, n := range after.calls {
		added += max(n-before.calls[callee], 0) * inline.Budget // without types there is no telling its cost
	}
	for callee, n := range before.calls {
		if n > after.calls[callee] {
			added -= f.surcharge(body, callee)
		}
	}
	return added
}

// A size is what the syntax of a body tells of its cost.
type size struct {
	nodes int
	calls map[string]int // by callee, without built-ins and conversions
}

// measure counts about as the compiler does, so that the difference between two versions is near its own.
func (f *Fix) measure(body *ast.BlockStmt) size {
	const literal, declaration = 16, 2
	s := size{calls: map[string]int{}}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil, *ast.BlockStmt, *ast.ParenExpr, *ast.ExprStmt:
			return true
		case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
			return false
		case *ast.FuncLit:
			s.nodes += literal
			return false
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				s.nodes += declaration * len(n.Lhs)
			}
		case *ast.CallExpr:
			if f.isCall(n) {
				s.calls[types.ExprString(n.Fun)]++
			} else if is.A[*ast.Ident](n.Fun) {
				s.nodes-- // for its name
			}
		}
		s.nodes++
		return true
	})
	return s
}

// isCall is false for what is plainly a built-in or a conversion.
func (f *Fix) isCall(call *ast.CallExpr) bool {
	if name, ok := call.Fun.(*ast.Ident); ok {
		obj := f.lookup(name.Name)
		return !is.A[*types.Builtin](obj) && !is.A[*types.TypeName](obj)
	}
	return !is.A[*ast.ArrayType](call.Fun)
}

// surcharge returns what the compiler charges body for a call of callee, or 0 if that is not known.
func (f *Fix) surcharge(body *ast.BlockStmt, callee string) int {
	nodes := slices.Collect(ast.Preorder(body))
	i := slices.IndexFunc(nodes, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && types.ExprString(call.Fun) == callee
	})
	fn := typed.Callee(f.src.pass.TypesInfo, nodes[i])
	if fn == nil {
		return 0
	}
	return min(f.src.model.InliningCost(fn), inline.CallCost)
}
