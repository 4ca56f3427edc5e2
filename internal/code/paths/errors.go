package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

var errorInterface = typed.Error.Underlying().(*types.Interface)

// isError reports whether t is an error that can be nil.
func isError(t types.Type) bool {
	if t == nil || t == typed.Error {
		return t != nil
	}
	var methods iter.Seq[*types.Func]
	if name := typed.Name(t); name != nil && is.A[*types.Pointer](t) {
		methods = name.Type().(*types.Named).Methods()
	} else if is.Interface(t) {
		methods = t.Underlying().(*types.Interface).Methods()
	} else {
		return false
	}
	for method := range methods {
		if method.Name() == "Error" {
			return types.Implements(t, errorInterface)
		}
	}
	return false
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
	if p.isNil(e) {
		return false
	}
	t := p.info.TypeOf(e)
	if t == nil {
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
	isGlobalVar := is.A[*types.Var](obj) && is.Global(obj)
	return isGlobalVar && !p.isSignal(e) && p.traitsOf(obj).Fails
}

// makesFailure reports whether e is an error, and sure not to be nil.
func (p *Paths) makesFailure(e ast.Expr) bool {
	if t := p.info.TypeOf(e); t != nil && is.A[*ast.CompositeLit](e) {
		return types.Implements(t, errorInterface)
	}
	return p.isErrorValue(e) && p.isFailure(e, p.info.TypeOf(e))
}

// An errorSet is a set of local error variables.
type errorSet uint64

// errorFlow finds which of the error variables that a function returns are not nil at each point.
type errorFlow struct {
	*graph
	variables []types.Object // at most 64
}

// bit returns the set of the variable e alone, or else the empty set.
func (f errorFlow) bit(e ast.Expr) errorSet {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok || !slices.ContainsFunc(f.variables, func(v types.Object) bool { return v.Name() == id.Name }) {
		return 0
	}
	return f.bitOf(f.info.ObjectOf(id))
}

func (f errorFlow) bitOf(v types.Object) errorSet {
	if i := slices.Index(f.variables, v); i >= 0 {
		return 1 << i
	}
	return 0
}

// isTracked reports whether obj is an error variable that only this function's assignments change.
func (g *graph) isTracked(obj types.Object) bool {
	v, _ := obj.(*types.Var)
	if !is.Local(v) || v.Pos() <= g.start {
		return false
	}
	return !g.outline.hidden[v] && isError(v.Type())
}

// isCertain reports whether the caller takes a value returned in result for an error. A deferred
// call may clear the result, and a pointer may be meant as more than an error.
func (g *graph) isCertain(result *types.Var) bool {
	return result != nil && !g.outline.hidden[result] && is.Interface(result.Type())
}

func (g *graph) findErrors() errorFlow {
	f := errorFlow{g, g.returnedErrors()}
	if len(f.variables) == 0 {
		return f
	}
	for _, b := range g.order {
		if f.summarize(b); b.rank > 0 {
			b.nonNil = ^errorSet(0)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, b := range g.order {
			for i, next := range b.succs {
				known := next.nonNil & (b.after() | b.learned[i])
				changed = changed || known != next.nonNil && next.rank <= b.rank
				next.nonNil = known
			}
		}
	}
	return f
}

func (b *block) after() errorSet { return b.nonNil&^b.cleared | b.set }

// returnedErrors returns the tracked variables that the function returns, as they are or wrapped.
func (g *graph) returnedErrors() (variables []types.Object) {
	result := errorResult(g.signature)
	add := func(v types.Object) {
		if len(variables) < 64 && g.isTracked(v) && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	for _, b := range g.order {
		switch ret := b.Return(); {
		case ret == nil || result == nil:
		case len(ret.Results) == 0:
			add(result)
		default:
			last := ret.Results[len(ret.Results)-1:]
			if call, ok := last[0].(*ast.CallExpr); ok {
				last = call.Args
			}
			for _, e := range last {
				add(g.object(e))
			}
		}
	}
	return variables
}

// summarize notes what the nodes of b and its condition do to the variables.
func (f errorFlow) summarize(b *block) {
	assign := func(name, value ast.Expr) {
		if bit := f.bit(name); bit != 0 {
			b.cleared, b.set = b.cleared|bit, b.set&^bit
			if value != nil && f.isFailure(value, f.info.TypeOf(name)) {
				b.set |= bit
			}
		}
	}
	for _, n := range b.Nodes {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, name := range n.Lhs {
				if len(n.Lhs) == len(n.Rhs) {
					assign(name, n.Rhs[i])
				} else {
					assign(name, nil)
				}
			}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				assign(name, nil)
			}
		}
	}
	for i := range b.succs {
		for test, holds := range implied(b.cond, i == 0) {
			if operand, isNil := f.nilTest(test, holds); operand != nil && !isNil {
				b.learned[i] |= f.bit(operand)
			}
		}
	}
}

func (f errorFlow) holdsFailure(e ast.Expr, to types.Type, known errorSet) bool {
	return f.bit(e)&known != 0 || f.isFailure(e, to)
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
	case last == nil && f.bitOf(result)&known != 0, last != nil && f.holdsFailure(last, result.Type(), known):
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
