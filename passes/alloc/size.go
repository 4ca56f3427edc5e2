package alloc

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Sizes and capacities let the guard see an allocation that has only grown, or a buffer that has
// become too small.

var opaque = finding.Amount{Opaque: true}

// owner says where the buffer in v comes from.
func (n *noter) owner(v *types.Var) finding.Owner {
	switch v.Kind() {
	case types.ParamVar, types.RecvVar:
		if t, _ := typed.Pointee(v.Type()); isBuilder(v.Type()) || is.A[*types.Slice](typed.Core(t)) {
			return finding.Passed
		}
	case types.ResultVar:
		return finding.Own
	case types.LocalVar:
		if value, ok := n.Effects.Initializer(v); ok && (value == nil || n.isFresh(value)) {
			return finding.Own
		}
	}
	return finding.Shared
}

// isFresh reports whether e makes a new slice, map or builder.
func (n *noter) isFresh(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && n.isFresh(e.X)
	case *ast.CallExpr:
		if _, converts := typed.Converted(n.TypesInfo, e); converts || typed.CalleeIn(n.TypesInfo, e, "bytes") == "NewBuffer" {
			return n.isFresh(e.Args[0])
		}
		name := typed.Builtin(n.TypesInfo, e)
		return name == "make" || name == "new"
	}
	return n.TypesInfo.Types[e].IsNil()
}

// buffer describes the buffer in v.
func (n *noter) buffer(v *types.Var) finding.Buffer {
	b, known := n.buffers[v]
	if known {
		return b
	}
	if b.Owner = n.owner(v); b.Owner == finding.Own {
		n.measure(v, &b)
	}
	n.buffers[v] = b
	return b
}

// measure adds up the room that a local buffer is given, and what is written to it.
func (n *noter) measure(v *types.Var, b *finding.Buffer) {
	reserve := func(room finding.Amount) {
		if b.Room != (finding.Amount{}) {
			room = opaque // only one of them may run
		}
		b.Room = room
	}
	if value, _ := n.Effects.Initializer(v); value != nil && idiom.HasRoom(n.TypesInfo, value) {
		reserve(n.room(value))
	}
	allCounted := true
	for _, use := range n.Effects.Uses(v) {
		if value := assigned(use.Ident); value != nil && idiom.HasRoom(n.TypesInfo, value) {
			reserve(n.room(value))
		}
		call := callOn(use.Ident)
		if call == nil {
			continue
		}
		if n.isGrow(call) {
			reserve(n.Amount(call.Args[0]))
			continue
		}
		count, constant := n.written(call)
		b.Filled += count
		allCounted = allCounted && constant && !n.Paths.At(call.Pos()).RepeatsSince(v.Pos())
	}
	b.Fits = allCounted && b.Filled > 0 && b.Filled <= b.Room.Fixed
}

// room returns the spare capacity of e, which has some.
func (n *noter) room(e ast.Expr) finding.Amount {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	switch {
	case !ok:
		return opaque
	case typed.CalleeIn(n.TypesInfo, call, "bytes") == "NewBuffer":
		return n.room(call.Args[0])
	case typed.Builtin(n.TypesInfo, call) != "make":
		return opaque
	case len(call.Args) == 2:
		return n.Amount(call.Args[1])
	}
	return n.Amount(call.Args[2]).Plus(n.Amount(call.Args[1]).Times(-1))
}

// written returns how many elements a call adds to its first operand, if that is constant.
func (n *noter) written(call *ast.CallExpr) (count int64, constant bool) {
	_, method := typed.Method(call)
	switch builtin := typed.Builtin(n.TypesInfo, call); {
	case builtin == "append" && !call.Ellipsis.IsValid():
		return int64(len(call.Args) - 1), true
	case builtin == "append", method == "WriteString" && len(call.Args) == 1:
		text, ok := typed.String(n.TypesInfo, call.Args[len(call.Args)-1])
		return int64(len(text)), ok
	case method == "WriteByte":
		return 1, true
	default:
		return 0, builtin != "" || len(call.Args) == 0 // as in len(s) and b.String()
	}
}

// assigned returns the value that a use of a variable is assigned, or nil.
func assigned(use inspector.Cursor) ast.Expr {
	if kind, i := use.ParentEdge(); kind == edge.AssignStmt_Lhs {
		if s := use.Parent().Node().(*ast.AssignStmt); len(s.Lhs) == len(s.Rhs) {
			return s.Rhs[i]
		}
	}
	return nil
}

// callOn returns the call whose receiver or first argument is a use of a variable, or nil.
func callOn(use inspector.Cursor) *ast.CallExpr {
	if kind := use.ParentEdgeKind(); kind == edge.UnaryExpr_X || kind == edge.SelectorExpr_X {
		use = use.Parent()
	}
	if kind, i := use.ParentEdge(); kind == edge.CallExpr_Fun || kind == edge.CallExpr_Args && i == 0 {
		return use.Parent().Node().(*ast.CallExpr)
	}
	return nil
}
