package idiom

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// KeepPooledPointer grades the advice to carry a pointer from a sync.Pool's Get to a call of Put in
// fn. That is sure to be possible if no other package can use the pool or depend on fn's signature.
func KeepPooledPointer(p *check.Pass, fn *types.Func, put *ast.CallExpr, text string) finding.Remedy {
	operand, _ := typed.Method(put)
	if pool, ok := typed.Object(p.TypesInfo, operand).(*types.Var); ok && !pool.Exported() && is.UnexportedFunc(fn) {
		return finding.Proven(text, finding.AsClear)
	}
	return finding.Conditional(text + ", if that can be passed along")
}

// CallsBack reports whether call is of a func value that comes from outside its function. That may be
// any importer's code, so the author cannot know whether it keeps its arguments.
func CallsBack(p *check.Pass, call *ast.CallExpr) bool {
	v, ok := typed.Object(p.TypesInfo, ast.Unparen(call.Fun)).(*types.Var)
	return ok && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar || v.IsField() || v.Exported())
}
