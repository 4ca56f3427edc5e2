package eager

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

// arguments reports the text that is built for a call like assert(ok, "bad "+name), which needs it
// only if it fails.
func (c *checker) arguments(call *ast.CallExpr) {
	for i, arg := range call.Args {
		if !c.builds(arg) || c.TypesInfo.Types[arg].Value != nil || !c.usedOnlyToFail(call, i) {
			continue
		}
		garbage := c.GarbageOf(arg)
		if _, pure := c.Values.Inputs(arg); pure && garbage.Objects > 0 {
			callee := model.Text(call.Fun)
			c.Record(check.Cost{
				Rule: ruleFailure, Node: arg, Price: garbage.Price(),
				What: model.Text(arg) + " is built", Why: "it is passed to " + callee + ", which uses it only on a rare path",
				Remedy: finding.Conditional("if that path is rare for this call, test for it here and build the argument only then"),
			})
		}
	}
}

// usedOnlyToFail reports whether a function of the package uses argument i of call on cold paths alone.
func (c *checker) usedOnlyToFail(call *ast.CallExpr, i int) bool {
	fn := typeutil.StaticCallee(c.TypesInfo, call)
	if fn == nil || fn.Pkg() != c.Pkg {
		return false
	}
	params := fn.Origin().Signature().Params()
	if called, ok := c.TypesInfo.TypeOf(call.Fun).(*types.Signature); !ok || called.Params().Len() != params.Len() {
		return false // T.M(receiver, ...)
	}
	decl, visible := c.Effects.DeclFor(call.Pos(), fn)
	if !visible || c.Paths.At(effects.Body(decl).Node().Pos()).Cold {
		return false
	}
	uses := c.Effects.Uses(params.At(min(i, params.Len()-1)))
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use effects.Use) bool { return !c.Paths.At(use.Ident.Node().Pos()).Cold })
}
