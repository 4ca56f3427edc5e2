package copies

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// A replica is a large variable that starts as a copy and is only read, so a pointer could serve.
type replica struct {
	*types.Var
	size  int64
	reads []effects.Use // without mentions that are constant, such as len(v.array)
}

// replicaOf fails if the variable that id declares is small, or is needed as a value of its own.
func (c *checker) replicaOf(id ast.Expr) (replica, bool) {
	name, _ := id.(*ast.Ident)
	v, ok := c.TypesInfo.Defs[name].(*types.Var)
	if !ok {
		return replica{}, false
	}
	r := replica{Var: v}
	if r.size, ok = c.large(v.Type()); !ok || c.Model.VarEscapes(v) == model.Yes {
		return r, false
	}
	for _, use := range c.Effects.Uses(v) {
		if use.Access.Has(effects.Captured) || !c.Effects.OnlyReads(use) {
			return r, false
		}
		if !c.unevaluated(use.Part) {
			r.reads = append(r.reads, use)
		}
	}
	return r, len(r.reads) > 0
}

func (c *checker) unevaluated(part inspector.Cursor) bool {
	switch parent := part.Parent().Node().(type) {
	case *ast.CallExpr:
		return c.TypesInfo.Types[parent].Value != nil
	case *ast.AssignStmt:
		return len(parent.Lhs) == 1 && is.Blank(parent.Lhs[0])
	case *ast.RangeStmt:
		return is.Blank(parent.Value) && is.A[*types.Array](c.Effects.Core(parent.X))
	}
	return false
}

// moves reports whether a use hands on most of the value. The compiler would then make the same
// temporary from a pointer. An inlined callee, in contrast, makes a copy of its own.
func (c *checker) moves(r replica, use effects.Use) bool {
	size, _ := c.Model.Sizeof(c.loaded(use))
	if 2*size <= r.size || use.Access.Has(effects.Addressed) || use.Part.ParentEdgeKind() == edge.RangeStmt_X {
		return false
	}
	fn := c.calleeOf(use.Part)
	return fn == nil || !c.Model.Inlinable(fn)
}

// loaded returns the type of what a use reads, which for a promoted member is the embedded field.
func (c *checker) loaded(use effects.Use) types.Type {
	t := c.TypesInfo.TypeOf(use.Part.Node().(ast.Expr))
	fields, isStruct := t.Underlying().(*types.Struct)
	if selector, ok := use.Part.Parent().Node().(*ast.SelectorExpr); ok && isStruct {
		if path := c.TypesInfo.Selections[selector].Index(); len(path) > 1 {
			return fields.Field(path[0]).Type()
		}
	}
	return t
}

// calleeOf returns the known function that gets the value at part, without boxing it.
func (c *checker) calleeOf(part inspector.Cursor) *types.Func {
	kind, i := part.ParentEdge()
	if kind == edge.SelectorExpr_X && part.Parent().ParentEdgeKind() == edge.CallExpr_Fun {
		return typeutil.StaticCallee(c.TypesInfo, part.Parent().Parent().Node().(*ast.CallExpr))
	}
	if kind != edge.CallExpr_Args {
		return nil
	}
	fn := typeutil.StaticCallee(c.TypesInfo, part.Parent().Node().(*ast.CallExpr))
	if fn == nil || i >= fn.Signature().Params().Len() ||
		!types.Identical(fn.Signature().Params().At(i).Type(), c.TypesInfo.TypeOf(part.Node().(ast.Expr))) {
		return nil
	}
	return fn
}

// survives reports whether the compiled code is sure to make the copy. Newer compilers load
// fields from the original as long as no call or store comes between.
func (c *checker) survives(r replica, scope ast.Node) bool {
	if !c.Model.DropsRangeCopies() || slices.ContainsFunc(r.reads, c.needsMemory) {
		return true
	}
	found := false
	ast.PreorderStack(scope, nil, func(n ast.Node, stack []ast.Node) bool {
		if !found && c.isBarrier(n) {
			block := scope
			for _, outer := range stack {
				if is.A[*ast.BlockStmt](outer) || is.A[*ast.CaseClause](outer) {
					block = outer
				}
			}
			found = len(c.Effects.UsesBetween(r.Var, n.End(), block.End())) > 0
		}
		return !found && !is.A[*ast.FuncLit](n)
	})
	return found
}

// needsMemory reports whether a use is anything but the load of a field at a known offset.
func (c *checker) needsMemory(use effects.Use) bool {
	for part := use.Ident; part != use.Part; part = part.Parent() {
		if index, ok := part.Parent().Node().(*ast.IndexExpr); ok && c.TypesInfo.Types[index.Index].Value == nil {
			return true
		}
	}
	_, large := c.large(c.loaded(use))
	return large || use.Access.Has(effects.Addressed)
}

// isBarrier reports whether n is sure to be a call or a store to memory in the compiled code.
func (c *checker) isBarrier(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		if tv := c.TypesInfo.Types[n.Fun]; tv.IsType() || tv.IsBuiltin() {
			return c.Effects.Builtin(n) == "append"
		}
		fn := typed.Callee(c.TypesInfo, n)
		return fn != nil && !c.Model.Inlinable(fn)
	case *ast.AssignStmt:
		return n.Tok != token.DEFINE && c.isShared(n.Lhs[0])
	case *ast.IncDecStmt:
		return c.isShared(n.X)
	}
	return false
}

// isShared reports whether e is a global or lies behind a pointer, slice or map.
func (c *checker) isShared(e ast.Expr) bool {
	if v := c.Effects.Var(e); v != nil {
		return is.Global(v)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return is.A[*types.Pointer](c.Effects.Core(e.X)) || c.isShared(e.X)
	case *ast.IndexExpr:
		return !is.A[*types.Array](c.Effects.Core(e.X)) || c.isShared(e.X)
	}
	return is.A[*ast.StarExpr](e)
}

// throughPointer edits the uses of r for a declaration that makes it a pointer to the original.
func (c *checker) throughPointer(fix *rewrite.Fix, r replica) {
	c.pointers[r.Var] = true
	for _, use := range c.Effects.Uses(r.Var) {
		switch use.Ident.ParentEdgeKind() {
		case edge.SelectorExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.RangeStmt_X:
		case edge.UnaryExpr_X:
			fix.Replace(use.Ident.Parent().Node(), r.Name())
		default:
			if call, ok := use.Ident.Parent().Node().(*ast.CallExpr); !ok || c.Effects.Builtin(call) != "len" {
				fix.ReplaceExpr(use.Ident, "*"+r.Name())
			}
		}
	}
}
