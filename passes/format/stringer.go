package format

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// standardStringers are the standard types whose String method cannot panic and makes its own text.
var standardStringers = []string{
	"io/fs.FileMode", "net.HardwareAddr", "net.IP", "net/netip.Addr", "net/netip.AddrPort", "net/netip.Prefix",
	"reflect.Kind", "time.Duration", "time.Month", "time.Time", "time.Weekday",
}

func isStandardStringer(t types.Type) bool {
	return slices.Contains(standardStringers, types.TypeString(types.Unalias(t), nil))
}

// hasSafeString reports whether fmt prints operand by its String method, and a direct call does the
// same. It does not if the method can panic, since fmt recovers and prints the panic.
func (k *checker) hasSafeString(operand ast.Expr) bool {
	t := k.TypesInfo.TypeOf(operand)
	if isStandardStringer(t) {
		return true
	}
	if !is.A[*types.Named](types.Unalias(t)) || typed.HasMember(t, "Format") || typed.HasMember(t, "Error") {
		return false
	}
	member, path, _ := types.LookupFieldOrMethod(t, false, nil, "String")
	method, ok := member.(*types.Func)
	if !ok || len(path) > 1 || method.Pkg() != k.Pkg {
		return false
	}
	signature := method.Signature()
	if signature.Params().Len() > 0 || signature.Results().Len() != 1 || !is.String(signature.Results().At(0).Type()) {
		return false
	}
	k.Survey.Depend(operand.Pos(), method)
	decl := k.Survey.Body(method)
	if decl == nil || !k.onlyChoosesText(decl.Body) {
		return false
	}
	// Go orders initializers by the variables that they lead to, and does not see a call that fmt makes.
	return !k.namesGlobal(decl.Body) || !k.Effects.ReachedByInitializer(method)
}

func (k *checker) namesGlobal(code ast.Node) bool {
	for n := range ast.Preorder(code) {
		if id, ok := n.(*ast.Ident); ok && k.Effects.Var(id) != nil && is.Global(k.Effects.Var(id)) {
			return true
		}
	}
	return false
}

// onlyChoosesText reports whether n does no more than branch and return, by expressions that cannot panic.
func (k *checker) onlyChoosesText(n ast.Node) bool {
	harmless := true
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil, *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause, *ast.ReturnStmt:
			return harmless
		case *ast.SwitchStmt: // its comparisons can panic for other types
			harmless = harmless && (n.Tag == nil || is.A[*types.Basic](k.TypesInfo.TypeOf(n.Tag).Underlying()))
			return harmless
		case ast.Expr:
			harmless = harmless && !slices.ContainsFunc(k.terms(n), k.mayActOrPanic)
		default:
			harmless = false
		}
		return false
	})
	return harmless
}

// mayActOrPanic is false for an inert expression, and for the text that fmt or strconv makes of plain ones.
func (k *checker) mayActOrPanic(e ast.Expr) bool {
	_, isNumber := k.numberText(e)
	if !isNumber && !strings.HasPrefix(typed.CalleeIn(k.TypesInfo, e, "fmt"), "Sprint") {
		return !k.Effects.Inert(e)
	}
	return slices.ContainsFunc(e.(*ast.CallExpr).Args, func(arg ast.Expr) bool {
		return !k.Effects.Inert(arg) || !is.A[*types.Basic](k.TypesInfo.TypeOf(arg))
	})
}
