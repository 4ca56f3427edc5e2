package escape

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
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
	var best advice
	if reason.Move == flow.TooLarge {
		best = conditional("reuse one from a sync.Pool, if nothing keeps it")
	} else if !f.Paths.At(cost.Runs).Cold && f.onlyRarely(site, cost.Runs) {
		path := " on a cold path"
		if f.Paths.At(cost.Runs).Loop != nil {
			path = " on a path that is cold or leaves the loop"
		}
		cost.Why += path
		best = f.rareVariable(v, cost.Runs)
	} else {
		best = f.usualVariable(site, reason, cost.Runs)
	}
	cost.Remedy, cost.Fix = best.Remedy, best.fix
	f.Record(cost)
}

func (f *finder) rareVariable(v *types.Var, declared token.Pos) advice {
	if sunk := f.sinkToRarePaths(v, declared); sunk.fix != nil {
		return sunk
	}
	if target := f.errorTarget(v); target.fix != nil || is.Uncopyable(v.Type()) {
		return target
	}
	return conditional("use a copy there, if neither changes while the other is in use")
}

func (f *finder) usualVariable(site *flow.Site, reason model.Reason, declared token.Pos) advice {
	v := site.Source.Var
	if callee := typed.Callee(f.TypesInfo, reason.Node); callee != nil {
		switch callee.FullName() {
		case "errors.As":
			return f.errorTarget(v)
		case "(*sync.Pool).Put":
			return f.pooledSlice(v, reason.Node.(*ast.CallExpr))
		}
	}
	if scratch := f.scratchVariable(site); scratch.Text != "" {
		return scratch
	}
	if sunk := f.sinkToBranch(v, declared); sunk.fix != nil {
		return sunk
	}
	switch {
	case reason.Captured:
		return advice{} // the closure's finding has the remedy, if there is one
	case site.Source.Loop != nil:
		return advice{Remedy: f.rangeCopy(v, site.Source.Loop)}
	case v.Kind() != types.LocalVar:
		return advice{}
	case f.onlyPassed(site):
		return advice{Remedy: f.reuse(site, declared, reason)}
	case f.loopAt(declared) != nil:
		return advice{Remedy: joined(f.pointIntoSlice(v.Type(), declared))}
	}
	var result types.Type = types.NewPointer(v.Type())
	if array, ok := v.Type().(*types.Array); ok {
		result = types.NewSlice(array.Elem())
	}
	return advice{Remedy: f.callerSupplies(site, result)}
}

// pooledSlice advises on pool.Put(&b), the usual wrong cure for boxing b: the header is allocated
// all the same. A slice that is new has to be.
func (f *finder) pooledSlice(v *types.Var, put *ast.CallExpr) advice {
	value, _ := f.Effects.Initializer(v)
	if !is.A[*types.Slice](typed.Core(v.Type())) || f.Effects.Builtin(value) == "make" {
		return advice{}
	}
	return advice{Remedy: idiom.KeepPooledPointer(f.Pass, f.Object, put, "store it through the pointer that Get returned, and put that back")}
}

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
	leaves := loop != nil && (place.Loop == nil || place.Loop.Pos() < loop.Pos())
	return place.Cold || leaves
}
