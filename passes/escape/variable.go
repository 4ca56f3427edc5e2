package escape

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/lower"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

func (f *finder) variable(site *flow.Site) {
	v, reason := site.Source.Var, f.Explain(site.Cell)
	shape := f.Model.Layout.Shape(v.Type())
	cost := check.Cost{
		Rule: variableRule, Node: site.Source.Node, Runs: f.runs(site), Subject: v.Name(), Why: f.why(site, reason), Related: reason.Path,
		What: fmt.Sprintf("%s (%d B) moves to the heap", v.Name(), shape.Size), Price: check.Allocating(1, shape.Size),
	}
	if shape.Generic {
		cost.What = v.Name() + " moves to the heap"
	}
	switch {
	case reason.Move == flow.TooLarge:
		cost.Remedy = finding.Conditional("reuse one from a sync.Pool, if nothing keeps it")
	case !f.Paths.At(cost.Runs).Cold && f.onlyRarely(site, cost.Runs):
		if f.Paths.At(cost.Runs).Loop == nil {
			cost.Why += " on a cold path"
		} else {
			cost.Why += " on a path that is cold or leaves the loop"
		}
		if cost.Fix = f.copyInBranch(v, cost.Runs); cost.Fix != nil {
			cost.Remedy = finding.Proven("copy it there, so that only that path allocates", finding.AsClear)
		} else if !typed.Holds(v.Type(), forbidsCopy) {
			cost.Remedy = finding.Conditional("use a copy there, if neither changes while the other is in use")
		}
	case reason.Captured:
		// The closure's finding has the remedy, if there is one.
	case typed.CalleeIn(f.TypesInfo, reason.Node, "errors") == "As":
		cost.Remedy = f.errorTarget(v, reason.Node.(*ast.CallExpr))
	case site.Source.Loop != nil:
		cost.Remedy = f.rangeCopy(v, site.Source.Loop)
	case v.Kind() == types.LocalVar && f.onlyPassed(site):
		cost.Remedy = f.reuse(site, cost.Runs, reason)
		if cost.Fix = f.hoistBuffer(v); cost.Fix != nil {
			cost.Remedy = finding.Proven("allocate it once for the whole loop, and clear it on each iteration", finding.Longer)
		}
	}
	f.Record(cost)
}

// errorTarget advises on the variable that a call of errors.As fills.
func (f *finder) errorTarget(v *types.Var, call *ast.CallExpr) finding.Remedy {
	value, declared := f.Effects.Initializer(v)
	setElsewhere := !declared || value != nil || slices.ContainsFunc(f.Effects.Uses(v), func(use effects.Use) bool {
		return use.Access != effects.Read && use.Part.Parent().Node() != call.Args[1]
	})
	switch {
	case setElsewhere:
		return finding.Remedy{}
	case f.source.Allows(v.Pos(), "go1.26") && types.Implements(v.Type(), errorType):
		return finding.Proven("get it from errors.AsType["+f.Model.TypeName(v.Type())+"]", finding.Longer)
	case f.Paths.At(v.Pos()).Unconditional():
		return finding.Conditional("declare it only where " + model.Text(call.Args[0]) + " is not nil, if that is rare")
	}
	return finding.Remedy{}
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// rangeCopy advises on a loop variable whose address is taken. The element can stand in for it only
// if it has an address, and the loop leaves its copy as it is.
func (f *finder) rangeCopy(v *types.Var, loop ast.Stmt) finding.Remedy {
	stmt, ok := loop.(*ast.RangeStmt)
	if !ok || f.Effects.Var(stmt.Value) != v || !is.A[*types.Slice](f.Effects.Core(stmt.X)) {
		return finding.Remedy{}
	}
	for _, use := range f.Effects.Uses(v) {
		explicit := use.Part.ParentEdgeKind() == edge.UnaryExpr_X && use.Whole()
		if !explicit && !f.Effects.OnlyReads(use) {
			return finding.Remedy{}
		}
	}
	return finding.Conditional("point into " + model.Text(stmt.X) + " instead, if neither the copy nor the element changes afterwards")
}

// runs returns the position whose execution allocates a variable.
func (f *finder) runs(site *flow.Site) token.Pos {
	if loop := site.Source.Loop; loop != nil {
		return lower.LoopBody(loop)
	}
	// One that a loop's clause declares, but not anew for each iteration, is allocated before the loop.
	if def, ok := f.Effects.Def(site.Source.Var); ok {
		if loop, ok := def.Parent().Node().(*ast.RangeStmt); ok && site.Scope == 0 {
			return loop.X.Pos()
		}
	}
	return site.Source.Node.End() - 1
}

// onlyRarely reports whether a variable would stay on the stack but for cold paths, or but for paths
// that leave its loop.
func (f *finder) onlyRarely(site *flow.Site, declared token.Pos) bool {
	if f.WithoutColdPaths().Escapes(site.Cell) == model.No {
		return true
	}
	return f.Paths.At(declared).Loop != nil && !slices.ContainsFunc(f.Effects.Uses(site.Source.Var), func(use effects.Use) bool {
		return use.Access.Has(effects.Captured) || use.Access.Has(effects.Addressed) && !f.rare(use.Ident.Node().Pos(), declared)
	})
}

// rare reports whether pos is on a cold path, or one that leaves the loop around declared.
func (f *finder) rare(pos, declared token.Pos) bool {
	place, loop := f.Paths.At(pos), f.Paths.At(declared).Loop
	return place.Cold || loop != nil && (place.Loop == nil || place.Loop.Pos() < loop.Pos())
}
