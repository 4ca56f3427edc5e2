package effects

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// IgnoresFrames reports whether n works alike with more frames on the call stack: nothing that it calls
// counts or names its callers, as runtime.Caller does. Of other modules and of func values that is not known.
func (x *Index) IgnoresFrames(n ast.Node) bool { return x.ignoresFrames(n, map[*types.Func]bool{}) }

// maxFollowed bounds the functions whose bodies one question reads.
const maxFollowed = 64

func (x *Index) ignoresFrames(n ast.Node, followed map[*types.Func]bool) bool {
	for n := range ast.Preorder(n) {
		if call, ok := n.(*ast.CallExpr); ok && !x.callIgnoresFrames(call, followed) {
			return false
		}
	}
	return true
}

func (x *Index) callIgnoresFrames(call *ast.CallExpr, followed map[*types.Func]bool) bool {
	fn := typed.Callee(x.info, call)
	switch tv := x.info.Types[call.Fun]; {
	case tv.IsType(), tv.IsBuiltin(), is.A[*ast.FuncLit](call.Fun):
		return true
	case fn == nil:
		return false
	case fn.Pkg() == nil: // error.Error
		return true
	case fn.Signature().Recv() != nil && is.Interface(fn.Signature().Recv().Type()):
		return false
	case fn.Pkg() != x.pkg:
		return x.IsStandard(fn.Pkg()) && !seesFrames(fn)
	case followed[fn.Origin()]:
		return true
	}
	followed[fn.Origin()] = true
	decl, visible := x.Decl(fn)
	return visible && len(followed) <= maxFollowed && x.ignoresFrames(Body(decl).Node(), followed)
}

// IsStandard tells the standard library from a module whose path has no dot either.
func (x *Index) IsStandard(pkg *types.Package) bool {
	module := x.builds.pass.Module
	isOwn := module != nil && module.Path != "" && (pkg.Path() == module.Path || strings.HasPrefix(pkg.Path(), module.Path+"/"))
	return is.Standard(pkg.Path()) && !isOwn
}

// seesFrames reports whether a standard function may look at the call stack. The rest of package log
// takes only the line of its call, which stays the same.
func seesFrames(fn *types.Func) bool {
	lookers := []string{"log/slog", "runtime", "runtime/debug", "runtime/pprof", "runtime/trace", "testing"}
	return slices.Contains(lookers, fn.Pkg().Path()) || is.From("log", fn) && fn.Name() == "Output"
}
