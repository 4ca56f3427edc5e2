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

// OnlyReads reports whether a use leaves the variable unchanged and keeps no pointer to it. It may
// pass on the address, as in bytes.Equal(v.sum[:], sum) or in a call of a getter.
func (x *Index) OnlyReads(use Use) bool { return x.onlyReads(use.Part, use.Access, borrowing{}) }

// Borrowed reports whether the pointer, slice or map at c serves only to read what it refers to,
// while the statement around it runs. Its identity and whether a slice or map is nil do not matter there.
func (x *Index) Borrowed(c inspector.Cursor) bool { return x.borrowed(c, borrowing{}) }

// BorrowedWithinLength is Borrowed for a slice whose capacity does not matter either, as it does in s[:n].
func (x *Index) BorrowedWithinLength(c inspector.Cursor) bool {
	return x.borrowed(c, borrowing{withinLength: true})
}

// StaysWithinLength reports whether e is s[i:], s[:0], s[i:len(s)] or s[i:len(s)-constant].
func (x *Index) StaysWithinLength(e *ast.SliceExpr) bool {
	high := e.High
	if less, ok := high.(*ast.BinaryExpr); ok && less.Op == token.SUB {
		if n, isConstant := typed.Integer(x.info, less.Y); isConstant && n >= 0 {
			high = less.X
		}
	}
	n, isConstant := typed.Integer(x.info, high)
	isLength := x.Builtin(high) == "len" && x.Pure(e.X) && x.Same(ast.Unparen(high).(*ast.CallExpr).Args[0], e.X)
	return !e.Slice3 && (high == nil || isConstant && n == 0 || isLength)
}

// A borrowing is the state of one such question.
type borrowing struct {
	withinLength bool
	entered      []*types.Var // the parameters under examination, to stop recursion
}

type borrowKey struct {
	parameter    *types.Var
	withinLength bool
}

func (x *Index) onlyReads(part inspector.Cursor, access Access, q borrowing) bool {
	switch {
	case !access.Has(Addressed):
		return !access.Has(Written)
	case part.ParentEdgeKind() == edge.SelectorExpr_X:
		return x.receiverBorrowed(part.Parent(), q)
	}
	return x.borrowed(part.Parent(), q)
}

func (x *Index) borrowed(c inspector.Cursor, q borrowing) bool {
	parent := c.Parent()
	switch kind, i := c.ParentEdge(); kind {
	case edge.ParenExpr_X:
		return x.borrowed(parent, q)
	case edge.SliceExpr_X:
		return (!q.withinLength || x.StaysWithinLength(parent.Node().(*ast.SliceExpr))) && x.borrowed(parent, q)
	case edge.RangeStmt_X:
		return true
	case edge.BinaryExpr_X:
		return is.A[*types.Pointer](x.Core(c.Node().(ast.Expr))) && x.info.Types[parent.Node().(*ast.BinaryExpr).Y].IsNil()
	case edge.SelectorExpr_X:
		if x.info.Selections[parent.Node().(*ast.SelectorExpr)].Kind() != types.FieldVal {
			return x.receiverBorrowed(parent, q)
		}
		fallthrough
	case edge.IndexExpr_X, edge.StarExpr_X:
		part, access := x.AccessAt(parent)
		return x.onlyReads(part, access, q)
	case edge.CallExpr_Args:
		return x.argumentBorrowed(parent, i, q)
	}
	return false
}

func (x *Index) receiverBorrowed(selector inspector.Cursor, q borrowing) bool {
	if selector.ParentEdgeKind() != edge.CallExpr_Fun || is.Postponed(selector.Parent()) {
		return false
	}
	fn := x.callee(selector.Parent().Node().(*ast.CallExpr))
	if fn == nil {
		return false
	}
	receiver := fn.Origin().Signature().Recv()
	return is.A[*types.Struct](core(receiver.Type())) || x.parameterBorrowed(fn, receiver, q)
}

func (x *Index) argumentBorrowed(c inspector.Cursor, i int, q borrowing) bool {
	call := c.Node().(*ast.CallExpr)
	fn := x.callee(call)
	switch builtin := x.Builtin(call); {
	case is.Postponed(c):
		return false
	case builtin != "":
		copies := builtin == "copy" || builtin == "append" && call.Ellipsis.IsValid()
		return builtin == "len" || copies && i == 1
	case x.info.Types[call.Fun].IsType():
		basic, ok := x.Core(call).(*types.Basic)
		return ok && basic.Kind() == types.String
	case fn == nil:
		return false
	}
	signature := fn.Origin().Signature()
	if signature.Recv() != nil && signature.Params().Len() != x.Core(call.Fun).(*types.Signature).Params().Len() {
		return false // T.M(receiver, ...)
	}
	if last := signature.Params().Len() - 1; signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
		return false
	}
	parameter := signature.Params().At(i)
	if k, known := knowledge(fn); known && k != writesArgument {
		return is.A[*types.Slice](core(parameter.Type())) && !refers(signature.Results())
	}
	return x.parameterBorrowed(fn, parameter, q)
}

// refers reports whether a result may point into an argument.
func refers(results *types.Tuple) bool {
	for result := range results.Variables() {
		if !is.A[*types.Basic](result.Type().Underlying()) && result.Type() != typed.Error {
			return true
		}
	}
	return false
}

func (x *Index) parameterBorrowed(fn *types.Func, parameter *types.Var, q borrowing) bool {
	key := borrowKey{parameter, q.withinLength}
	if answer, known := x.borrows.Load(key); known {
		return answer.(bool)
	}
	if _, visible := x.Decl(fn); !visible || slices.Contains(q.entered, parameter) || is.A[*types.Interface](core(parameter.Type())) {
		return false
	}
	q.entered = append(q.entered, parameter)
	answer := !slices.ContainsFunc(x.Uses(parameter), func(use Use) bool {
		return use.Access&^Captured != Read || !x.borrowed(use.Part, q)
	})
	x.borrows.Store(key, answer)
	return answer
}
