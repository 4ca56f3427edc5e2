package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Unshared reports whether, while n runs, e is the only way to the memory that it refers to. For a
// slice that includes the spare capacity.
func (x *Index) Unshared(e ast.Expr, n ast.Node) bool {
	v := x.Var(e)
	return v != nil && x.owns(v, n)
}

// owns reports whether the local slice, map or pointer v is the only way to the memory that it
// refers to while n runs: the function allocates that memory and has shown it to nobody yet.
func (x *Index) owns(v *types.Var, n ast.Node) bool {
	until, known := x.owners.Load(v)
	if !known {
		until, _ = x.owners.LoadOrStore(v, x.ownedUntil(v))
	}
	return n.End() <= until.(token.Pos)
}

// ownedUntil returns the position before which v is the only way to its memory.
func (x *Index) ownedUntil(v *types.Var) token.Pos {
	if is.Global(v) {
		return token.NoPos
	}
	value, initialized := x.Initializer(v)
	startsFresh := v.Kind() == types.ResultVar || initialized && (value == nil || x.fresh(value, v))
	if !startsFresh || x.Access(v).Has(Addressed|Detached) || x.paths.HasGoto(v.Pos()) {
		return token.NoPos
	}
	until := v.Parent().End()
	for _, use := range x.Uses(v) {
		if x.keepsToItself(use, v) {
			continue
		}
		from := use.Ident.Node().Pos()
		for stmt := range use.Ident.Enclosing() {
			if is.A[ast.Stmt](stmt.Node()) {
				from = stmt.Node().Pos() // an assignment evaluates its right side first
				break
			}
		}
		for loop := range Loops(use.Ident) {
			if Body(loop).Node().Pos() > v.Pos() { // a variable of the header carries its value on
				from = loop.Node().Pos()
			}
		}
		for block := range use.Ident.Enclosing((*ast.BlockStmt)(nil)) {
			if block.Node().Pos() > v.Pos() && Unordered(block) {
				from = min(from, block.Node().Pos())
			}
		}
		until = min(until, from)
	}
	return until
}

// fresh reports whether e refers to no memory, to new memory or to that of v.
func (x *Index) fresh(e ast.Expr, v *types.Var) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return x.info.Types[e].IsNil() || x.Var(e) == v
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && is.A[*ast.CompositeLit](ast.Unparen(e.X))
	case *ast.SliceExpr:
		return x.fresh(e.X, v)
	case *ast.CallExpr:
		if from, ok := typed.Converted(x.info, e); ok {
			return is.Basic(x.info.TypeOf(from), types.IsString) || x.fresh(from, v)
		}
		if name := x.Builtin(e); name == "make" || name == "new" {
			return true
		}
		return x.Extends(e) && x.fresh(e.Args[0], v)
	}
	return false
}

// Extends reports whether call returns its first argument or a larger copy of it.
func (x *Index) Extends(call *ast.CallExpr) bool {
	fn := x.callee(call)
	if k, _ := knowledge(fn); k == writesArgument && strings.HasPrefix(fn.Name(), "Append") {
		return true
	}
	return x.Builtin(call) == "append" || fn != nil && fn.FullName() == "slices.Grow"
}

// keepsToItself reports whether a use of v gives v no foreign memory and nobody else that of v.
func (x *Index) keepsToItself(use Use, v *types.Var) bool {
	c := use.Part
	_, i := c.ParentEdge()
	switch parent := c.Parent(); c.ParentEdgeKind() {
	case edge.AssignStmt_Lhs:
		assign := parent.Node().(*ast.AssignStmt)
		return len(assign.Lhs) == len(assign.Rhs) && x.fresh(assign.Rhs[i], v)
	case edge.IndexExpr_X, edge.StarExpr_X, edge.SelectorExpr_X:
		selector, ok := parent.Node().(*ast.SelectorExpr)
		_, access := x.AccessAt(parent)
		return !access.Has(Addressed) && (!ok || x.info.Selections[selector].Kind() == types.FieldVal)
	case edge.RangeStmt_X, edge.ReturnStmt_Results, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return true
	case edge.CallExpr_Args:
		switch x.Builtin(parent.Node().(ast.Expr)) {
		case "len", "cap", "copy", "clear":
			return true
		case "delete":
			return i == 0
		}
	}
	return x.returnsTo(c, v)
}

// returnsTo reports whether the value at c is only sliced or extended, and then assigned to v.
func (x *Index) returnsTo(c inspector.Cursor, v *types.Var) bool {
	switch kind, i := c.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.SliceExpr_X:
		return x.returnsTo(c.Parent(), v)
	case edge.CallExpr_Args:
		return i == 0 && x.Extends(c.Parent().Node().(*ast.CallExpr)) && x.returnsTo(c.Parent(), v)
	case edge.AssignStmt_Rhs:
		return x.Var(c.Parent().Node().(*ast.AssignStmt).Lhs[i]) == v
	}
	return false
}
