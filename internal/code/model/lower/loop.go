package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/live"
	"github.com/perflint/perflint/internal/code/typed"
)

func (l *lowerer) forStmt(s *ast.ForStmt) {
	l.stmt(s.Init)
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE && l.perIterationVar {
		for _, v := range l.loopVariables(s, init.Lhs...) {
			// A variable outside the loop carries the value from one iteration to the next.
			l.Flow(l.cell(flow.Storage), l.pointersOf(flow.Operand{Cell: v.cell}, v.obj.Type()), step(flow.Assigned, init))
		}
	}
	if s.Cond != nil {
		if _, outcome, decided := live.Condition(l.Info, s.Cond); decided && !outcome {
			l.Discard(s.Cond.Pos(), s.End())
			return
		}
	}
	l.depth++
	if s.Cond != nil {
		l.expr(s.Cond)
	}
	l.stmt(s.Post)
	if index := l.smallIndex(s); index != nil {
		index.smallIn = s.Body
	}
	l.block(s.Body.List)
	l.depth--
}

// loopVariables moves the variables that a loop's clause has declared into the loop.
func (l *lowerer) loopVariables(loop ast.Stmt, names ...ast.Expr) []*variable {
	var vars []*variable
	for _, name := range names {
		name, _ := name.(*ast.Ident)
		obj, _ := l.Info.Defs[name].(*types.Var)
		if v := l.vars[obj]; v != nil {
			v.loop = loop
			l.Cells[v.cell].Depth++
			vars = append(vars, v)
		}
	}
	return vars
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt) {
	over := l.Info.TypeOf(s.X)
	operand := l.value(s.X)
	var key, elem types.Type = types.Typ[types.Int], types.Typ[types.Rune]
	switch t := typed.Core(over).(type) {
	case *types.Signature:
		l.rangeFunc(s, operand, t)
		return
	case *types.Basic:
		if isInteger(t) {
			key = types.Default(over)
		}
	case *types.Pointer:
		elem = typed.Core(t.Elem()).(*types.Array).Elem()
	case *types.Map:
		key, elem = t.Key(), t.Elem()
	case *types.Chan:
		key = t.Elem()
	case interface{ Elem() types.Type }:
		elem = t.Elem()
	}
	if !is.Array(typed.Core(over)) {
		operand = operand.Deref(1)
	}
	var index flow.Operand
	if s.Tok == token.DEFINE && l.hasSmallKeys(s.X) {
		index.Value.Kind = flow.Small
	}
	l.rangeAssign(s, s.Key, index, key)
	l.rangeAssign(s, s.Value, operand.Deref(0), elem)
	if s.Tok == token.DEFINE {
		for _, v := range l.loopVariables(s, s.Key, s.Value) {
			if v.changes = true; !l.perIterationVar {
				v.loop = nil
				l.Cells[v.cell].Depth--
			}
		}
	}
	l.depth++
	l.block(s.Body.List)
	l.depth--
}

// rangeAssign assigns an iteration value of type t to e, if there is one.
func (l *lowerer) rangeAssign(s *ast.RangeStmt, e ast.Expr, value flow.Operand, t types.Type) {
	if e != nil {
		l.store(e, l.convert(l.pointersOf(value, t), e, t, l.Info.TypeOf(e), e), s)
	}
}

// rangeFunc lowers the loop as a call of the iterator with a literal that holds the body.
func (l *lowerer) rangeFunc(s *ast.RangeStmt, iterator flow.Operand, sig *types.Signature) {
	yield := typed.Core(sig.Params().At(0).Type()).(*types.Signature)
	body := l.closure(flow.RangeBody, s, l.Estimator.RangeBody(s, l.returns.sig), func() {
		for i, e := range []ast.Expr{s.Key, s.Value}[:yield.Params().Len()] {
			param := l.cell(flow.Parameter)
			l.Scopes[l.scope].Params = append(l.Scopes[l.scope].Params, param)
			l.rangeAssign(s, e, flow.Operand{Cell: param, Value: flow.AliasOf(param)}, yield.Params().At(i).Type())
		}
		result := l.cell(flow.Result)
		l.Cells[result].Opaque = true
		l.Scopes[l.scope].Results = []flow.ID{result}
		l.block(s.Body.List)
	})
	l.Calls = append(l.Calls, flow.Call{
		Callee: iterator, Args: []flow.Operand{body}, Scope: l.scope, Depth: l.depth, When: l.when(s.X.Pos()), Node: s.X,
	})
}

// prepareDefers notes the list that a range-over-func loop allocates when it starts, if its body
// holds the defer statement being lowered, whether or not that runs.
func (l *lowerer) prepareDefers() {
	body := l.frame
	if body == l.returns {
		return
	}
	for body.parent != l.returns {
		body = body.parent
	}
	if !body.defers {
		body.defers = true
		site := l.site(flow.Postponed, flow.None, body.node, nil)
		site.Scope, site.OnStack = l.returns.scope, flow.Yes
	}
}
