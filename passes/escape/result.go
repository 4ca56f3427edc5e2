package escape

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

// result reports an object or a slice that is on the heap only because its function returns it.
func (f *finder) result(site *flow.Site) (reported bool) {
	e, ok := site.Source.Node.(ast.Expr)
	if !ok || site.Kind != flow.Literal {
		return false
	}
	remedy := f.callerSupplies(site, f.TypesInfo.TypeOf(e))
	if remedy.Text != "" {
		reason := f.Explain(site.Cell)
		f.Record(check.Cost{
			Rule: resultRule, Node: e, What: f.Model.Label(site) + " is allocated on the heap", Why: reason.Text, Related: reason.Path,
			Remedy: remedy, Price: check.Allocating(1, f.Size(site)),
		})
	}
	return remedy.Text != ""
}

// isFallback reports whether a slice is made only if a parameter is too short to cut it from.
func (f *finder) isFallback(site *flow.Site) bool {
	at := f.cursor(site.Source.Node)
	return idiom.IsGuardedByLength(f.Pass, at, func(room ast.Expr) bool {
		v := f.Effects.Var(room)
		if v == nil || v.Kind() != types.ParamVar || !types.Identical(v.Type().Underlying(), site.Source.Type.Underlying()) {
			return false
		}
		guard := at.Parent().Parent().Parent() // past the assignment and its block
		isCut := func(u effects.Use) bool { return u.Ident.ParentEdgeKind() == edge.SliceExpr_X }
		choice, ok := guard.Node().(*ast.IfStmt)
		return ok && choice.Else != nil && slices.ContainsFunc(f.Effects.UsesIn(v, choice), isCut)
	})
}

// callerSupplies advises on storage that its function returns as a result of type t. A small wrapper
// is inlined, so that what it allocates can stay on the stack of its caller.
func (f *finder) callerSupplies(site *flow.Site, t types.Type) finding.Remedy {
	switch {
	case f.Object == nil, f.Model.Inlinable(f.Object), !f.Graph.Returned(site.Cell):
		return finding.Remedy{}
	case f.Paths.At(site.Source.Node.Pos()).Within != nil:
		return finding.Remedy{} // one call makes many, or a func literal returns it
	}
	isResult := slices.ContainsFunc(slices.Collect(f.Object.Signature().Results().Variables()), func(result *types.Var) bool {
		return types.Identical(result.Type(), t)
	})
	name, text := f.Object.Name(), ""
	switch {
	case !isResult, f.isFallback(site):
	case is.A[*types.Slice](t.Underlying()):
		text = "add a form of " + name + " that appends to a slice, if its callers can reuse one, or cut many results from one that stays alive with each"
	case is.A[*types.Pointer](t.Underlying()) && site.OnStack == model.No:
		text = "let " + name + " only allocate it and call a function that fills it, if its callers seldom keep it"
	}
	return finding.Remedy{Text: text, Clarity: finding.Obscure}
}
