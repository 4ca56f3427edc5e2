package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// initialises reports whether s has the form "if x == nil { x = ... }" or "if !done { done = true }"
// for state that outlasts the turn or call, so that its body runs once.
func (w *walker) initialises(s *ast.IfStmt, place Place) bool {
	state := w.unset(s.Cond, true)
	return state != nil && s.Init == nil && w.lasts(state, place) && w.sets(s.Body.List, state)
}

// skipsRareWork reports whether s returns unless the rest of its list has a panic to handle,
// debugging output to write or lasting state to initialise.
func (w *walker) skipsRareWork(s ast.Stmt, rest []ast.Stmt, place Place) bool {
	guard, ok := s.(*ast.IfStmt)
	if !ok || guard.Else != nil || !givesUp(guard.Body.List) || w.before[guard.Body].cold() {
		return false
	}
	if operand, op := w.nilTest(guard.Cond); op == token.EQL && w.isRecovered(operand) {
		return true
	}
	if not, ok := guard.Cond.(*ast.UnaryExpr); ok && not.Op == token.NOT && w.enablesDebugging(not.X) {
		return true
	}
	state := w.unset(guard.Cond, false)
	return state != nil && place.Loop == nil && w.lasts(state, place) && w.sets(rest, state)
}

// unset returns the variable or field that is nil or false if cond has the given outcome.
func (w *walker) unset(cond ast.Expr, outcome bool) ast.Expr {
	cond = ast.Unparen(cond)
	if not, ok := cond.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return w.unset(not.X, !outcome)
	}
	if operand, op := w.nilTest(cond); operand != nil {
		if outcome != (op == token.EQL) || w.isErrorValue(operand) {
			return nil
		}
		return operand
	}
	// Most flags toggle, so one must say that it does not.
	if flag := w.object(cond); flag != nil && !outcome && soundsFinal(flag.Name()) {
		return cond
	}
	return nil
}

func soundsFinal(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"init", "once", "loaded", "setup"},
		func(word string) bool { return strings.Contains(name, word) })
}

// lasts reports whether state is the same variable each time the code at place runs.
func (w *walker) lasts(state ast.Expr, place Place) bool {
	v, ok := w.object(state).(*types.Var)
	switch {
	case !ok:
		return false
	case is.Global(v):
		return true
	case v.IsField():
		owner := ast.Unparen(state).(*ast.SelectorExpr).X
		isLink := types.Identical(v.Type(), w.info.TypeOf(owner)) // each node of a list or tree has its own
		root, _ := w.object(owner).(*types.Var)
		return !isLink && root != nil && (root.Kind() == types.RecvVar || w.lasts(owner, place))
	}
	return place.Within != nil && v.Pos() < place.Within.Pos()
}

// sets reports whether one of the first statements assigns to state, or calls an init method.
func (w *walker) sets(list []ast.Stmt, state ast.Expr) bool {
	v := w.object(state)
	return slices.ContainsFunc(list[:min(len(list), nearby)], func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return w.object(e) == v })
		case *ast.ExprStmt:
			if call, ok := s.X.(*ast.CallExpr); ok {
				callee := w.object(call.Fun)
				return callee != nil && strings.Contains(strings.ToLower(callee.Name()), "init")
			}
		}
		return false
	})
}
