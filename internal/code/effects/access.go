package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// An Access is a set of ways to use a variable's own storage. For a slice s or a pointer p,
// s[i] = 0 and p.f = 0 only read the variable.
type Access uint8

const (
	Read      Access = 1 << iota
	Written          // assigned, wholly or in a field or array element; a declaration does not count
	Addressed        // by &, by slicing an array, or by a method with a pointer receiver
	Captured         // by a closure: a func literal, or the body of a range over a function
	Detached         // Captured by a func literal, which may run at any time
)

// Has reports whether a includes any of the given ways.
func (a Access) Has(ways Access) bool { return a&ways != 0 }

// AccessAt says how the storage that the expression at c denotes is used there. The part is the
// widest expression around c that stays within that storage.
func (x *Index) AccessAt(c inspector.Cursor) (part inspector.Cursor, access Access) {
	for ; ; c = c.Parent() {
		switch parent := c.Parent().Node(); c.ParentEdgeKind() {
		case edge.ParenExpr_X:
			continue
		case edge.IndexExpr_X:
			if x.mayBeArray(c.Node().(ast.Expr)) {
				continue
			}
		case edge.SelectorExpr_X:
			selection := x.info.Selections[parent.(*ast.SelectorExpr)]
			if selection == nil || followsPointer(selection) {
				break
			}
			if selection.Kind() == types.FieldVal {
				continue
			}
			if hasPointerReceiver(selection.Obj().(*types.Func)) {
				return c, Addressed
			}
		case edge.SliceExpr_X:
			if x.mayBeArray(c.Node().(ast.Expr)) {
				return c, Addressed
			}
		case edge.UnaryExpr_X:
			if parent.(*ast.UnaryExpr).Op == token.AND {
				return c, Addressed
			}
		case edge.AssignStmt_Lhs:
			if is.PlainAssignment(parent.(*ast.AssignStmt)) {
				return c, Written
			}
			return c, Read | Written
		case edge.IncDecStmt_X:
			return c, Read | Written
		case edge.RangeStmt_Key, edge.RangeStmt_Value:
			return c, Written
		}
		return c, Read
	}
}

func (x *Index) mayBeArray(e ast.Expr) bool {
	t := x.Core(e)
	return t == nil || is.A[*types.Array](t)
}

// followsPointer reports whether the way from the operand to the selected field, or to the value
// that has the selected method, leads through a pointer.
func followsPointer(selection *types.Selection) bool {
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		fields, ok := core(t).(*types.Struct)
		if !ok {
			return true
		}
		t = fields.Field(i).Type()
	}
	return is.A[*types.Pointer](t.Underlying())
}

func hasPointerReceiver(method *types.Func) bool {
	receiver := method.Signature().Recv()
	return receiver != nil && is.A[*types.Pointer](types.Unalias(receiver.Type()))
}
