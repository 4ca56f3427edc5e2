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
func (x *Index) IgnoresFrames(n ast.Node) bool {
	ignoresFrames := func(fn *types.Func) bool {
		isErrorMethod := fn != nil && fn.Pkg() == nil
		return isErrorMethod || isStatic(fn) && x.IsStandard(fn.Pkg()) && !seesFrames(fn)
	}
	return x.leadsOnlyTo(n, ignoresFrames, map[*types.Func]bool{})
}

// CalleesVary reports whether a static call in n is seen to lead to other code in another build. That may
// keep an argument which the model takes to be lent, so that room on the stack would be on the heap.
func (x *Index) CalleesVary(n ast.Node) bool {
	isSame := func(fn *types.Func) bool { return !isStatic(fn) || !x.builds.mayVary(fn) }
	return !x.leadsOnlyTo(n, isSame, map[*types.Func]bool{})
}

// CalleesMayVary is CalleesVary for a fix whose behaviour depends on it. What a function of another
// package calls is not seen, so it trusts only the standard library.
func (x *Index) CalleesMayVary(n ast.Node) bool {
	isSame := func(fn *types.Func) bool { return !isStatic(fn) || x.IsStandard(fn.Pkg()) }
	return !x.leadsOnlyTo(n, isSame, map[*types.Func]bool{})
}

// maxFollowed bounds the functions whose bodies one question reads.
const maxFollowed = 64

// leadsOnlyTo follows the static calls in n through the functions of this package, which must be the same
// in every build, and reports whether accepts holds for all other callees. That of a func value is nil.
func (x *Index) leadsOnlyTo(n ast.Node, accepts func(*types.Func) bool, followed map[*types.Func]bool) bool {
	for n := range ast.Preorder(n) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		switch fn, tv := typed.Callee(x.info, call), x.info.Types[call.Fun]; {
		case tv.IsType(), tv.IsBuiltin(), is.A[*ast.FuncLit](call.Fun):
		case !isStatic(fn) || fn.Pkg() != x.pkg:
			if !accepts(fn) {
				return false
			}
		case !followed[fn.Origin()]:
			followed[fn.Origin()] = true
			decl, visible := x.Decl(fn)
			if !visible || len(followed) > maxFollowed || !x.leadsOnlyTo(Body(decl).Node(), accepts, followed) {
				return false
			}
		}
	}
	return true
}

func isStatic(fn *types.Func) bool {
	return fn != nil && (fn.Signature().Recv() == nil || !is.Interface(fn.Signature().Recv().Type()))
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
