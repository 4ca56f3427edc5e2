package values

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// A recorder notes what the package stores in its interfaces.
type recorder struct {
	*Values
	note survey.Noter
}

func (v *Values) noteStores(note survey.Noter) {
	r := recorder{v, note}
	kinds := []ast.Node{
		(*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.RangeStmt)(nil), (*ast.UnaryExpr)(nil), (*ast.CompositeLit)(nil),
		(*ast.ReturnStmt)(nil), (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil), (*ast.Ident)(nil),
	}
	for c := range v.survey.Nodes(v.root, kinds...) {
		switch n := c.Node().(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				r.store(n, typed.Object(v.info, target), nth(n.Rhs, i, len(n.Lhs)))
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if n.Values != nil {
					r.store(n, v.info.Defs[name], nth(n.Values, i, len(n.Names)))
				}
			}
		case *ast.RangeStmt:
			r.store(n, typed.Object(v.info, n.Key), nil)
			r.store(n, typed.Object(v.info, n.Value), nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				r.store(n, typed.Object(v.info, n.X), nil)
			}
		case *ast.CompositeLit:
			r.fields(n)
		case *ast.ReturnStmt:
			r.result(c)
		case *ast.FuncDecl:
			// A method may be called through an interface.
			if n.Recv != nil || n.Name.IsExported() {
				r.arguments(n, v.info.TypeOf(n.Name), nil)
			}
		case *ast.FuncLit:
			r.arguments(n, v.info.TypeOf(n), nil)
		case *ast.Ident:
			r.mention(c)
		}
	}
}

// nth returns value i of n, or nil unless there is one expression for each.
func nth(values []ast.Expr, i, n int) ast.Expr {
	if len(values) != n {
		return nil
	}
	return values[i]
}

// store notes that obj is given value, which is unknown if nil.
func (r recorder) store(at ast.Node, obj types.Object, value ast.Expr) {
	if obj, ok := obj.(*types.Var); ok && r.isClosed(obj) {
		r.give(at, obj.Origin(), value)
	}
}

func (r recorder) give(at ast.Node, obj types.Object, value ast.Expr) {
	from := unknown
	if value != nil {
		from = r.sourceOf(value)
	}
	r.note(at.Pos(), r.survey.Key(obj), from)
}

func (r recorder) fields(literal *ast.CompositeLit) {
	t, _ := typed.Pointee(r.info.TypeOf(literal))
	if fields, ok := typed.Core(t).(*types.Struct); ok {
		for i, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				r.store(pair, typed.Object(r.info, pair.Key), pair.Value)
			} else {
				r.store(element, fields.Field(i), element)
			}
		}
	}
}

// result notes what a function with one result returns, under the key of the function.
func (r recorder) result(ret inspector.Cursor) {
	for c := range ret.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		if decl, ok := c.Node().(*ast.FuncDecl); ok && decl.Type.Results.NumFields() == 1 {
			if is.Interface(r.info.TypeOf(decl.Type.Results.List[0].Type)) {
				r.give(ret.Node(), r.info.Defs[decl.Name], nth(ret.Node().(*ast.ReturnStmt).Results, 0, 1))
			}
		}
		return
	}
}

// mention notes the arguments of a function that is named at c. Those of a func value are unknown.
func (r recorder) mention(c inspector.Cursor) {
	id := c.Node().(*ast.Ident)
	if c.ParentEdgeKind() == edge.SelectorExpr_Sel || id.IsExported() {
		return
	}
	if fn, ok := r.info.Uses[id].(*types.Func); ok {
		var args []ast.Expr
		if c.ParentEdgeKind() == edge.CallExpr_Fun {
			args = c.Parent().Node().(*ast.CallExpr).Args
		}
		r.arguments(id, fn.Origin().Type(), args)
	}
}

func (r recorder) arguments(at ast.Node, function types.Type, args []ast.Expr) {
	if signature, ok := function.(*types.Signature); ok {
		for i := range signature.Params().Len() {
			r.store(at, signature.Params().At(i), nth(args, i, signature.Params().Len()))
		}
	}
}
