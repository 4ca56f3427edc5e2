package calls

import (
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// fewParts is the room that checkFewParts makes on the stack.
const fewParts = 8

const stringSize = 16

// checkFewParts reports parts that do not outlive their function or iteration. The fix gives the same
// elements and capacity in a slice on the stack, unless there are too many.
//
//	strings.Split(s, sep)               splitInto(make([]string, 8), s, sep, -1)
func (k checker) checkFewParts(s split) {
	room, limit := int64(fewParts), ", -1"
	if s.name == "SplitN" {
		room, limit = k.limit(s), ""
	} else if s.name != "Split" {
		return
	}
	sep, isConstant := typed.String(k.TypesInfo, s.call.Args[1])
	if s.pkg != "strings" || room < 2 || room > fewParts || isConstant && sep == "" {
		return
	}
	if call, ok := s.Parent().Node().(*ast.CallExpr); ok && k.Effects.Builtin(call) == "len" {
		return // Count does it
	}
	if !k.allUses(s.Cursor, func(use inspector.Cursor) bool { return k.keepsNothing(use) || k.onlyReadsParts(use) }) {
		return
	}
	fix := k.src.Fix(s.Cursor, "Collect the parts on the stack")
	fix.TakesStack(room * stringSize)
	helper := fix.Helper("splitInto", func() string { return splitInto(fix) })
	fix.ReplaceRange(s.call.Pos(), s.call.Lparen+1, fmt.Sprintf("%s(%s([]%s, %d), ", helper, fix.Builtin("make"), fix.Builtin("string"), room))
	if limit != "" {
		fix.Insert(s.call.Args[1].End(), limit)
	}
	k.recordSplit(s, "that is not kept", fix, "let a helper collect the parts in a slice on the stack", finding.Obscure)
}

// onlyReadsParts reports whether the slice at use is measured, compared with nil, or spread where nothing keeps it.
func (k checker) onlyReadsParts(use inspector.Cursor) bool {
	call, ok := use.Parent().Node().(*ast.CallExpr)
	if !ok || k.Effects.Builtin(call) == "cap" {
		return ok || is.A[*ast.BinaryExpr](use.Parent().Node())
	}
	if kind, i := use.ParentEdge(); kind != edge.CallExpr_Args || i != len(call.Args)-1 || !call.Ellipsis.IsValid() || is.Postponed(use.Parent()) {
		return false
	}
	if fn := typed.Callee(k.TypesInfo, call); fn != nil {
		return k.Model.Retains(fn, len(typed.Inputs(fn))-1) == model.No && !k.Effects.CalleesVary(call)
	}
	return k.Effects.Builtin(call) == "append"
}

func splitInto(fix *rewrite.Fix) string {
	return `// %[1]s is strings.SplitN, but returns the parts in room if they fit.
func %[1]s(room []string, s, sep string, n ` + fix.Builtin("int") + `) []string {
	if sep == "" {
		return ` + fix.Qualified("strings", "SplitN") + `(s, sep, n)
	}
	if n < 0 {
		n = ` + fix.Qualified("strings", "Count") + `(s, sep) + 1
	} else if n > ` + fix.Builtin("len") + `(s)+1 {
		n = len(s) + 1
	}
	if n > len(room) {
		room = make([]string, n)
	}
	i := 0
	for ; i < n-1; i++ {
		end := ` + fix.Qualified("strings", "Index") + `(s, sep)
		if end < 0 {
			break
		}
		room[i], s = s[:end], s[end+len(sep):]
	}
	room[i] = s
	return room[: i+1 : n]
}`
}
