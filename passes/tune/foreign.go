package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// foreign advises on a call into another package, outside the standard library. Only the signature
// says what such a callee is for.
func (t *tuner) foreign(s site) advice {
	call, ok := s.Node.(*ast.CallExpr)
	if !ok {
		return advice{}
	}
	callee := typeutil.StaticCallee(t.TypesInfo, call)
	if callee == nil || callee.Pkg() == t.Pkg || is.Standard(callee.Pkg().Path()) || callee.Signature().Results() == nil {
		return advice{}
	}
	operands := call.Args
	if method, ok := typed.MethodOf(t.TypesInfo, call); ok {
		operands = append([]ast.Expr{method.X}, operands...)
	}
	a, results := advice{rule: libraryRule, what: t.Model.CalleeName(call) + " may allocate"}, callee.Signature().Results()
	if len(operands) > 0 {
		a.remedy = t.bySignature(s, operands, results)
	} else if typed.HasMember(results.At(0).Type(), "Reset") && t.isTemporary(s.at) {
		a.remedy = "take one from a sync.Pool and call its Reset" + t.ifNotKept(s.at)
	}
	return a
}

func (t *tuner) bySignature(s site, operands []ast.Expr, results *types.Tuple) string {
	first, result := model.Text(operands[0]), results.At(0).Type()
	worksOnText := isText(t.TypesInfo.TypeOf(operands[0])) && !slices.ContainsFunc(operands, func(e ast.Expr) bool {
		return !isText(t.TypesInfo.TypeOf(e)) && !is.A[*types.Basic](t.TypesInfo.TypeOf(e).Underlying())
	})
	pieces, isSlice := result.Underlying().(*types.Slice)
	pointee, isPointer := typed.Pointee(result)
	switch {
	case worksOnText && isSlice && isText(pieces.Elem()) && t.isTemporary(s.at):
		return "cut the pieces from " + first + " here, into an array on the stack, if the callee only splits it, by a rule that is simple for the usual text"
	case worksOnText && results.Len() == 1 && is.Basic(result, types.IsBoolean|types.IsInteger):
		return "first answer the usual case with package strings, and call it for the others, if a plain comparison of its operands decides that case"
	case len(operands) == 1 && types.Identical(t.TypesInfo.TypeOf(operands[0]), result) && (isPointer && is.Struct(pointee) || isFamily(result)):
		return fmt.Sprintf("copy only the parts of %s that are changed afterwards, and share the rest, if the callee makes a deep copy and no code changes a shared part", first)
	}
	return ""
}
