package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// CanShare reports whether the string that the expression at c makes may, in place of a copy, be
// one of the operands or a piece of one. Frameworks hand out strings that share a buffer which they
// reuse, so the operands must be known not to, or the result must be used up at once.
func (x *Index) CanShare(c inspector.Cursor, operands ...ast.Expr) bool {
	return !slices.ContainsFunc(operands, x.MayShareBuffer) || x.UsedUp(c)
}

// MayShareBuffer reports whether e may be a string whose bytes some code can overwrite.
func (x *Index) MayShareBuffer(e ast.Expr) bool {
	if x.info.Types[e].Value != nil || !is.Basic(typed.Core(x.info.TypeOf(e)), types.IsString) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := x.Var(e); v != nil && !is.Global(v) && x.Fixed(v) {
			value, known := x.Initializer(v)
			return !known || value != nil && x.MayShareBuffer(value)
		}
	case *ast.SliceExpr:
		return x.MayShareBuffer(e.X)
	case *ast.BinaryExpr: // a + b is a if b is empty
		return !x.hasText(e) && (x.MayShareBuffer(e.X) || x.MayShareBuffer(e.Y))
	case *ast.CallExpr:
		if from, ok := typed.Converted(x.info, e); ok {
			return core(x.info.TypeOf(from)) == nil || x.MayShareBuffer(from)
		}
		k, _ := knowledge(x.callee(e))
		return k != makesString
	}
	return true
}

// Backing returns the memory that can change the text of the string e, if it may share a buffer.
func (x *Index) Backing(e ast.Expr) Region {
	if x.MayShareBuffer(e) {
		return Pointees(types.Typ[types.Byte])
	}
	return nil
}

// Viewed returns the bytes that the string e may be a view of: it comes from a call that was given
// bytes, as unsafe.String and its wrappers are.
func (x *Index) Viewed(e ast.Expr) Region {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := x.Var(e); v != nil && !is.Global(v) && is.Basic(v.Type(), types.IsString) {
			value, _ := x.Initializer(v)
			return x.Viewed(value)
		}
	case *ast.SliceExpr:
		return x.Viewed(e.X)
	case *ast.CallExpr:
		holdsBytes := func(arg ast.Expr) bool {
			container, ok := x.Core(arg).(interface{ Elem() types.Type })
			return ok && is.Kind(container.Elem(), types.Byte)
		}
		if x.MayShareBuffer(e) && slices.ContainsFunc(e.Args, holdsBytes) {
			return Pointees(types.Typ[types.Byte])
		}
	}
	return nil
}

// hasText reports whether e is a constant string that is not empty, or a concatenation with one.
func (x *Index) hasText(e ast.Expr) bool {
	if text, ok := typed.String(x.info, e); ok {
		return text != ""
	}
	sum, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && (x.hasText(sum.Y) || x.hasText(sum.X))
}

// UsedUp reports whether the operation around the string at c is done with it before any other code runs.
func (x *Index) UsedUp(c inspector.Cursor) bool {
	parent := c.Parent()
	if is.A[*ast.ParenExpr](parent.Node()) {
		return x.UsedUp(parent)
	}
	switch n := parent.Node().(type) {
	case *ast.BinaryExpr:
		return !x.actsAfter(c) && (n.Op != token.ADD || x.hasText(n) || x.UsedUp(parent))
	case *ast.IndexExpr:
		_, access := x.AccessAt(parent)
		return !x.actsAfter(c) && !access.Has(Written)
	case *ast.CallExpr:
		return c.ParentEdgeKind() == edge.CallExpr_Args && !is.Postponed(parent) && !x.actsAfter(c) && x.usesUp(n)
	}
	return false
}

// actsAfter reports whether a call may run between the evaluation of c and the operation that takes it.
func (x *Index) actsAfter(c inspector.Cursor) bool {
	return x.followedBy(c, func(later ast.Expr) bool { return !x.Pure(later) })
}

// usesUp reports whether call keeps and returns no part of a string that it is given.
func (x *Index) usesUp(call *ast.CallExpr) bool {
	if _, ok := typed.Converted(x.info, call); ok {
		return is.A[*types.Slice](x.Core(call))
	}
	if builtin := x.Builtin(call); builtin != "" {
		return builtin == "len" || builtin == "copy" || builtin == "append" && call.Ellipsis.IsValid()
	}
	fn := x.callee(call)
	k, known := knowledge(fn)
	switch {
	case !known, fn.FullName() == "slices.Insert":
		return false
	case fn.FullName() == "fmt.Errorf" && len(call.Args) == 1:
		return false // a format without verbs is the error's text
	case k != onlyReads:
		return true
	}
	for result := range fn.Signature().Results().Variables() {
		// The errors of package strconv hold a copy, and those of fmt.Fprint are the writer's.
		isOwnError := is.Interface(result.Type()) && (is.From("strconv", fn) || is.From("fmt", fn))
		if !isOwnError && !is.Basic(result.Type(), types.IsNumeric|types.IsBoolean) {
			return false
		}
	}
	return true
}
