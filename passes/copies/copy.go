package copies

import (
	"go/ast"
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
	if r.size, ok = c.large(v.Type()); !ok || c.Model.VarEscapes(v) != model.No {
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
// fields from the original unless a call comes between.
func (c *checker) survives(r replica, scope ast.Node) bool {
	if !c.Model.DropsRangeCopies() || slices.ContainsFunc(r.reads, c.needsMemory) {
		return true
	}
	last := r.reads[len(r.reads)-1].Ident.Node().Pos()
	for n := range ast.Preorder(scope) {
		if fn := typed.Callee(c.TypesInfo, n); fn != nil && n.End() < last && !c.Model.Inlinable(fn) {
			return c.Paths.Reaches(n.Pos(), last)
		}
	}
	return false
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

// throughPointer edits the uses of r for a declaration that makes it a pointer to the original.
func (c *checker) throughPointer(fix *rewrite.Fix, r replica) {
	c.pointers[r.Var] = true
	fix.ThroughPointer(c.Effects.Uses(r.Var))
}
