package escape

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/lower"
	"github.com/perflint/perflint/internal/findings/finding"
)

func (f *finder) variable(site *flow.Site) {
	v, reason := site.Source.Var, f.Explain(site.Cell)
	shape := f.Model.Layout.Shape(v.Type())
	cost := check.Cost{
		Rule: variableRule, Node: site.Source.Node, Runs: f.runs(site), Subject: v.Name(), Why: reason.Text, Related: reason.Path,
		What: fmt.Sprintf("%s (%d B) moves to the heap", v.Name(), shape.Size), Price: check.Allocating(1, shape.Size),
	}
	if shape.Generic {
		cost.What = v.Name() + " moves to the heap"
	}
	place := f.Paths.At(cost.Runs)
	switch {
	case reason.Move == flow.TooLarge:
		cost.Advice = "reuse one, as from a sync.Pool"
	case reason.Captured:
		// The closure's finding names it, unless the closure is cold.
		if cost.Worth = finding.Minor; !place.Cold && f.WithoutColdPaths().Escapes(site.Cell) == model.No {
			cost.Why, cost.Advice, cost.Worth = cost.Why+f.rarely(reason, cost.Runs), "let the closure capture a copy made on that path", finding.Cost
		}
	case !place.Cold && f.onlyRarely(site, cost.Runs):
		cost.Why += f.rarely(reason, cost.Runs)
		cost.Advice, cost.Worth, cost.Fix = "copy it there, so that only that path allocates", finding.Waste, f.copyInBranch(v, cost.Runs)
	case reason.Node != nil && f.Model.CalleeName(reason.Node) == "errors.As":
		cost.Advice = "declare it only once there is an error, or use errors.AsType"
		if !place.Unconditional() {
			cost.Worth = finding.Modest
		}
	case site.Source.Loop != nil:
		cost.Advice = "point to the element, not to the loop's copy of it"
		if _, ranges := site.Source.Loop.(*ast.RangeStmt); !ranges {
			cost.Advice = "pass the value, not the address of the loop variable"
		}
	case reason.Move == flow.PassedIndirect:
		f.lent(&cost, v, reason)
	case f.dependsOnCaller(site):
		cost.Advice, cost.Worth = f.inlinedRemedy(), finding.Minor
	case !f.RunsEveryTurn(cost.Runs) || f.Heat.Incidental(cost.Runs):
		// An object that the program means to keep has to be somewhere.
		cost.Advice, cost.Worth = "keep the value itself, or reuse a variable that lives longer", finding.Modest
	case reason.Move == flow.Passed:
		cost.Advice = "declare it before the loop, if the callee does not need a new one"
	default:
		cost.Advice = "keep the value itself, or allocate many in one slice"
	}
	f.Record(cost)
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
		return use.Access.Has(effects.Addressed|effects.Captured) && !f.rare(use.Ident.Node().Pos(), declared)
	})
}

// rare reports whether pos is on a cold path, or one that leaves the loop around declared.
func (f *finder) rare(pos, declared token.Pos) bool {
	place, loop := f.Paths.At(pos), f.Paths.At(declared).Loop
	return place.Cold || loop != nil && (place.Loop == nil || place.Loop.Pos() < loop.Pos())
}

// rarely says where on the way to the heap a variable takes a rare path.
func (f *finder) rarely(reason model.Reason, declared token.Pos) string {
	for _, step := range reason.Path {
		if line := f.Fset.Position(step.Pos).Line; f.Paths.At(step.Pos).Cold {
			return fmt.Sprintf(" on the cold path at line %d", line)
		} else if f.rare(step.Pos, declared) {
			return fmt.Sprintf(" on the way out of the loop at line %d", line)
		}
	}
	return " on a rare path"
}

func (f *finder) sameLoop(a, b token.Pos) bool { return f.Paths.At(a).Loop == f.Paths.At(b).Loop }
