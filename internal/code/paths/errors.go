package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

var (
	errorType      = types.Universe.Lookup("error").Type()
	errorInterface = errorType.Underlying().(*types.Interface)
)

// isError reports whether t is an error that can be nil.
func isError(t types.Type) bool {
	if t == nil || t == errorType {
		return t != nil
	}
	return (is.Interface(t) || is.A[*types.Pointer](t)) && types.Implements(t, errorInterface)
}

// errorResult returns the last result of a function if it is an error.
func errorResult(signature *types.Signature) *types.Var {
	if results := signature.Results(); results.Len() > 0 && isError(results.At(results.Len()-1).Type()) {
		return results.At(results.Len() - 1)
	}
	return nil
}

func (p *Paths) isErrorValue(e ast.Expr) bool { return isError(p.info.TypeOf(e)) }

// isSignal reports whether e is an error that announces a normal event.
func (p *Paths) isSignal(e ast.Expr) bool {
	obj := p.object(e)
	if !is.Global(obj) {
		return false
	}
	return slices.Contains(signals[obj.Pkg().Path()], obj.Name())
}

var signals = map[string][]string{"io": {"EOF"}, "io/fs": {"SkipDir", "SkipAll"}, "path/filepath": {"SkipDir", "SkipAll"}}

// isFailure reports whether e, as a value of the error type to, is sure to be neither nil nor a signal.
func (p *Paths) isFailure(e ast.Expr, to types.Type) bool {
	t := p.info.TypeOf(e)
	if t == nil || p.info.Types[e].IsNil() {
		return false
	}
	if is.Interface(to) && !types.IsInterface(t) && !is.A[*types.Tuple](t) {
		return true // an interface that holds a value is not nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		if operand, ok := typed.Converted(p.info, e); ok {
			return p.isFailure(operand, t)
		}
		return p.OfCall(e).Fails
	}
	obj := p.object(e)
	return is.A[*types.Var](obj) && is.Global(obj) && !p.isSignal(e) && p.traitsOf(obj).Fails
}

// makesFailure reports whether e is an error, and sure not to be nil.
func (p *Paths) makesFailure(e ast.Expr) bool {
	return p.isErrorValue(e) && p.isFailure(e, p.info.TypeOf(e))
}

// An errorSet is a set of local error variables.
type errorSet uint64

// errorFlow finds the local error variables that are not nil at each point of a graph.
type errorFlow struct {
	*graph
	bits map[types.Object]errorSet
}

// bit returns the set of v alone. It is empty unless v is among the first 64 that are tracked.
func (f errorFlow) bit(v types.Object) errorSet {
	bit, seen := f.bits[v]
	if !seen && f.isTracked(v) {
		bit = 1 << len(f.bits)
		f.bits[v] = bit
	}
	return bit
}

// isTracked reports whether obj is an error variable that only this function's assignments change.
func (g *graph) isTracked(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	if !ok || v.IsField() || is.Global(v) {
		return false
	}
	return v.Pos() > g.start && !g.writes.hidden[v] && isError(v.Type())
}

// isCertain reports whether the caller takes a value returned in result for an error. A deferred
// call may clear the result, and a pointer may be meant as more than an error.
func (g *graph) isCertain(result *types.Var) bool {
	return result != nil && !g.writes.hidden[result] && is.Interface(result.Type())
}

func (g *graph) findErrors() errorFlow {
	f := errorFlow{g, map[types.Object]errorSet{}}
	if errorResult(g.signature) == nil {
		return f
	}
	for _, b := range g.order[1:] {
		b.nonNil = ^errorSet(0)
	}
	for changed := true; changed; {
		changed = false
		for _, b := range g.order {
			out := f.after(b)
			for i, next := range b.succs {
				known := next.nonNil & (out | f.learned(b.condition(), i == 0))
				changed = changed || known != next.nonNil && next.rank <= b.rank
				next.nonNil = known
			}
		}
	}
	for _, b := range g.order {
		b.nonNil = f.after(b)
	}
	return f
}

func (f errorFlow) after(b *block) errorSet {
	known := b.nonNil
	for _, n := range b.Nodes {
		switch n := n.(type) {
		case *ast.AssignStmt:
			before := known
			for i, e := range n.Lhs {
				v := f.object(e)
				bit := f.bit(v)
				if known &^= bit; bit != 0 && len(n.Lhs) == len(n.Rhs) && f.holdsFailure(n.Rhs[i], v.Type(), before) {
					known |= bit
				}
			}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				known &^= f.bit(f.object(name))
			}
		}
	}
	return known
}

func (f errorFlow) holdsFailure(e ast.Expr, to types.Type, known errorSet) bool {
	return f.bit(f.object(e))&known != 0 || f.isFailure(e, to)
}

// learned returns the variables that are not nil if cond has the given outcome.
func (f errorFlow) learned(cond ast.Expr, outcome bool) (known errorSet) {
	for test, holds := range implied(cond, outcome) {
		if operand, isNil := f.nilTest(test, holds); operand != nil && !isNil {
			known |= f.bit(f.object(operand))
		}
	}
	return known
}

// ending tells how ret ends the function.
func (f errorFlow) ending(ret *ast.ReturnStmt, known errorSet) ending {
	result := errorResult(f.signature)
	var last ast.Expr
	if len(ret.Results) > 0 {
		last = ret.Results[len(ret.Results)-1]
	}
	call, _ := last.(*ast.CallExpr)
	switch {
	case call != nil && f.NeverReturns(call):
		return byExit
	case result == nil:
	case last == nil && f.bit(result)&known != 0, last != nil && f.holdsFailure(last, result.Type(), known):
		if !f.isCertain(result) {
			return byLikelyError
		}
		return byError
	case call != nil && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return f.isErrorValue(arg) && f.holdsFailure(arg, f.info.TypeOf(arg), known)
	}):
		return byLikelyError // a wrapper
	}
	return normally
}
