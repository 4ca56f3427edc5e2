package prealloc

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A writer is a strings.Builder or bytes.Buffer that a function declares empty.
type writer struct {
	*types.Var
	decl    inspector.Cursor
	methods []string           // that are called on it
	writes  []inspector.Cursor // the calls of Write and its like, and those that are given its address
	grows   []ast.Expr         // the arguments of Grow
	shared  bool               // its address goes elsewhere too
}

// writerOf fails for a writer that is copied, replaced or captured, or to which a callee gives room.
func (c *checker) writerOf(v *types.Var, decl inspector.Cursor) (w writer, ok bool) {
	w = writer{Var: v, decl: decl}
	value, _ := c.Effects.Initializer(v)
	isPointer := is.A[*types.Pointer](v.Type())
	if !c.isZeroWriter(value, isPointer) || c.Effects.Access(v).Has(effects.Written|effects.Detached) {
		return w, false
	}
	for _, use := range c.Effects.Uses(v) {
		at := use.Ident
		if at.ParentEdgeKind() == edge.UnaryExpr_X && !isPointer {
			at = at.Parent()
		} else if _, name := typed.Method(at.Parent().Parent().Node()); at.Parent().ParentEdgeKind() == edge.CallExpr_Fun {
			if w.methods = append(w.methods, name); slices.Contains(writeMethods, name) {
				w.writes = append(w.writes, at.Parent().Parent())
			} else if name == "Grow" {
				w.grows = append(w.grows, at.Parent().Parent().Node().(*ast.CallExpr).Args[0])
			}
			continue
		} else if !isPointer {
			return w, false
		}
		if at.ParentEdgeKind() != edge.CallExpr_Args || c.isGrown(c.Effects.Recipient(at)) {
			return w, false
		}
		w.shared, w.writes = true, append(w.writes, at.Parent())
	}
	return w, len(w.writes) > 0
}

// isGrown reports whether a function of the package calls Grow on its parameter v, which may be nil.
func (c *checker) isGrown(v *types.Var) bool {
	return v != nil && v.Pkg() == c.Pkg && slices.ContainsFunc(c.Effects.Uses(v), func(use effects.Use) bool {
		_, name := typed.Method(use.Ident.Parent().Parent().Node())
		return name == "Grow"
	})
}

var writeMethods = []string{"Write", "WriteByte", "WriteRune", "WriteString"}

func (c *checker) isZeroWriter(value ast.Expr, isPointer bool) bool {
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	isNew := c.Effects.Builtin(value) == "new" && c.TypesInfo.Types[ast.Unparen(value).(*ast.CallExpr).Args[0]].IsType()
	isZeroValue := value == nil && !isPointer
	return isZeroValue || isNew || is.A[*ast.CompositeLit](value)
}

// uses reports whether no method is called on w but those that write and the given ones.
func (w writer) uses(methods ...string) bool {
	return !slices.ContainsFunc(w.methods, func(name string) bool { return !slices.Contains(writeMethods, name) && !slices.Contains(methods, name) })
}

// isOnlyString reports whether String is the one method that reads the text of w.
func (w writer) isOnlyString() bool {
	return slices.Contains(w.methods, "String") && w.uses("String", "Len", "Reset", "Grow")
}

func (w writer) nodes() (all []ast.Node) {
	for _, call := range w.writes {
		all = append(all, call.Node())
	}
	return all
}
