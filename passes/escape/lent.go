package escape

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// borrower matches the names of callees that by convention only look at an argument or fill it.
var borrower = regexp.MustCompile(`(^|\.)(?i:read|write|sum|get|has|is|contains|find|lookup|search|seek|match|compare|less|equal|delete|remove|ascend|descend)[^.]*$`)

// borrows reports whether the callee that reason ends in is done with its argument when it returns.
func (f *finder) borrows(reason model.Reason) bool {
	return reason.Node != nil && borrower.MatchString(f.Model.CalleeName(reason.Node))
}

// callsUnknown reports whether reason ends in the unknown call itself, not in a function that makes it.
func (f *finder) callsUnknown(reason model.Reason) bool {
	call, ok := reason.Node.(*ast.CallExpr)
	return ok && typeutil.StaticCallee(f.TypesInfo, call) == nil
}

// stored reports whether a reference to v's storage is put in another value, which a second unknown
// callee may keep.
func (f *finder) stored(v *types.Var) bool {
	_, isSlice := v.Type().Underlying().(*types.Slice)
	_, isPointer := v.Type().Underlying().(*types.Pointer)
	return slices.ContainsFunc(f.Effects.Uses(v), func(use effects.Use) bool {
		c := use.Ident
		if use.Access.Has(effects.Addressed) {
			c = use.Part.Parent()
		} else if !isSlice && !isPointer {
			return false
		}
		for c.ParentEdgeKind() == edge.SliceExpr_X {
			c = c.Parent()
		}
		if kind, i := c.ParentEdge(); kind == edge.AssignStmt_Rhs {
			return f.Effects.Var(c.Parent().Node().(*ast.AssignStmt).Lhs[i]) == nil
		}
		return slices.Contains([]edge.Kind{edge.KeyValueExpr_Value, edge.CompositeLit_Elts, edge.SendStmt_Value}, c.ParentEdgeKind())
	})
}

// lent advises on a variable that escapes only because a callee is unknown.
func (f *finder) lent(cost *check.Cost, v *types.Var, reason model.Reason) {
	cost.Advice = "reuse a variable that lives longer, such as a field"
	if loop := f.Paths.At(cost.Runs).Loop; loop != nil {
		cost.Advice, cost.Fix = "declare it before the loop", f.hoistBuffer(v, loop)
	}
	borrowed := cost.Fix != nil || f.borrows(reason) && !f.stored(v)
	if !borrowed {
		cost.Advice += ", if nothing keeps it"
	}
	aside := f.Paths.At(cost.Runs).Forks > 0 || f.Heat.Incidental(cost.Runs)
	if !borrowed && aside || !f.RunsEveryTurn(cost.Runs) && f.isState(v, reason) {
		cost.Worth = finding.Modest
	}
}

// isState reports whether v is a builder, a parser or a request: the state of far more work than
// allocating it.
func (f *finder) isState(v *types.Var, reason model.Reason) bool {
	fields, ok := v.Type().Underlying().(*types.Struct)
	if !ok || !slices.ContainsFunc(slices.Collect(fields.Fields()), f.refers) {
		return false
	}
	if write, _, _ := types.LookupFieldOrMethod(v.Type(), true, nil, "Write"); write != nil {
		return true
	}
	if call, ok := reason.Node.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && f.Effects.Var(method.X) == v {
			return true
		}
	}
	return !f.borrows(reason) && !f.callsUnknown(reason)
}

// refers reports whether a field leads to storage that can change.
func (f *finder) refers(field *types.Var) bool {
	return f.Model.Layout.Shape(field.Type()).Pointers && !is.Basic(typed.Core(field.Type()), types.IsString)
}

// lentTo returns the call that is given the address which a use takes, and the index of that
// argument counting the receiver.
func (f *finder) lentTo(use effects.Use) (*ast.CallExpr, *types.Func, int) {
	operand := use.Part.Parent()
	call, ok := operand.Parent().Node().(*ast.CallExpr)
	if !ok || is.Postponed(operand.Parent()) {
		return nil, nil, 0
	}
	callee := typed.Callee(f.TypesInfo, call)
	index := slices.Index(call.Args, operand.Node().(ast.Expr))
	if callee == nil {
		return call, nil, index
	}
	if _, method := typed.MethodOf(f.TypesInfo, call); method {
		index++
	}
	if callee.Signature().Variadic() && operand.Node() != call.Fun {
		return nil, nil, 0
	}
	return call, callee, index
}

// borrowed reports whether the address that a use takes is dropped when the call given it returns.
func (f *finder) borrowed(use effects.Use) bool {
	call, callee, index := f.lentTo(use)
	if callee == nil {
		return call != nil && slices.Contains([]string{"copy", "len", "clear"}, f.Effects.Builtin(call))
	}
	return f.Model.Retains(callee, index) == model.No
}
