package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/live"
	"github.com/perflint/perflint/internal/code/typed"
)

func (l *lowerer) block(list []ast.Stmt) {
	depth, stores := l.depth, len(l.stored)
	kept := live.Statements(l.Info, list)
	var previous ast.Stmt
	for _, s := range kept {
		l.stmtAfter(s, previous)
		previous = s
	}
	if len(kept) < len(list) {
		l.Discard(list[len(kept)].Pos(), list[len(list)-1].End())
	}
	l.forget(stores)
	l.depth = depth // a loop made by goto ends with its block
}

func (l *lowerer) stmt(s ast.Stmt) { l.stmtAfter(s, nil) }

// stmtAfter lowers s, which control reaches only from the statement previous, if that is not nil.
func (l *lowerer) stmtAfter(s, previous ast.Stmt) {
	inBranch := l.inBranch
	switch s := s.(type) {
	case *ast.BlockStmt:
		l.block(s.List)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			l.call(call, discarded)
		} else {
			l.expr(s.X)
		}
	case *ast.AssignStmt:
		if is.PlainAssignment(s) {
			l.assign(s.Lhs, s.Rhs, s)
			break
		}
		l.expr(s.Rhs[0])
		var result flow.Operand
		if t := l.Info.TypeOf(s.Lhs[0]); mayBe(t, isString) {
			result = l.concatenation(s, t)
		}
		l.store(s.Lhs[0], result, s)
	case *ast.IncDecStmt:
		l.store(s.X, flow.Operand{}, s)
	case *ast.DeclStmt:
		l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.SendStmt:
		l.expr(s.Chan)
		l.Flow(flow.Heap, l.valueAs(s.Value, typed.Core(l.Info.TypeOf(s.Chan)).(*types.Chan).Elem(), s), step(flow.Sent, s))
	case *ast.ReturnStmt:
		l.returnStmt(s)
	case *ast.GoStmt:
		l.site(flow.Goroutine, flow.Heap, s, nil).OnStack = flow.Yes
		l.postpone(s, s.Call, flow.Heap, flow.Started)
	case *ast.DeferStmt:
		if l.depth > 0 || l.returns != l.frame {
			l.mayAllocate(flow.Postponed, s, nil, flow.NoSpareRecord)
			l.prepareDefers()
			l.postpone(s, s.Call, flow.Heap, flow.Deferred)
		} else {
			l.postpone(s, s.Call, flow.None, flow.Deferred)
		}
	case *ast.LabeledStmt:
		if l.jumpsBackTo(s) {
			l.depth++
		}
		l.stmt(s.Stmt)
	case *ast.IfStmt:
		l.ifStmt(s, previous)
	case *ast.ForStmt:
		l.forStmt(s)
	case *ast.RangeStmt:
		l.rangeStmt(s)
	case *ast.SwitchStmt:
		l.switchStmt(s)
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.inBranch = true
		for _, clause := range s.Body.List {
			l.stmt(clause.(*ast.CommClause).Comm)
			l.block(clause.(*ast.CommClause).Body)
		}
	}
	l.inBranch = inBranch
}

func (l *lowerer) declaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		names := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			names[i] = name
		}
		l.assign(names, spec.Values, spec)
	}
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	f := l.returns
	l.inReturn = l.depth
	values := l.values(s.Results, func(i int) types.Type { return f.results[i].obj.Type() }, s)
	l.inReturn = 0
	for i, v := range f.results {
		l.capture(v)
		v.changes = true
		if c := &l.Cells[v.cell]; len(values) > 0 {
			c.Rebound = c.Rebound || f.returned || f != l.frame
			c.Hold(values[i].Value)
			l.Flow(v.cell, values[i], step(flow.Returned, s))
		}
	}
	f.returned = true
}

func (l *lowerer) jumpsBackTo(s *ast.LabeledStmt) bool {
	if l.gotos == nil {
		l.gotos = map[types.Object]token.Pos{}
		for n := range ast.Preorder(l.root) {
			if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
				l.gotos[l.Info.Uses[jump.Label]] = jump.Pos()
			}
		}
	}
	return l.gotos[l.Info.Defs[s.Label]] > s.Pos()
}

func (l *lowerer) ifStmt(s *ast.IfStmt, previous ast.Stmt) {
	l.stmt(s.Init)
	if outcome, decided := l.decide(s.Cond, cmp.Or(s.Init, previous)); decided && outcome {
		l.remove(s.Else)
	} else if decided {
		l.remove(s.Body)
	}
	rest, outcome, decided := live.Condition(l.Info, s.Cond)
	if rest != nil {
		l.expr(rest)
	} else {
		l.Discard(s.Cond.Pos(), s.Cond.End())
	}
	l.inBranch = true
	for i, branch := range []ast.Stmt{s.Body, s.Else} {
		if !decided || outcome == (i == 0) {
			l.stmt(branch)
		} else if branch != nil {
			l.Discard(branch.Pos(), branch.End())
		}
	}
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt) {
	l.stmt(s.Init)
	if s.Tag != nil && l.constantCases(s) {
		l.operandOnly(s.Tag)
	} else if s.Tag != nil {
		l.expr(s.Tag)
	}
	l.inBranch = true
	clauses, decided := live.Clauses(l.Info, s)
	for _, clause := range s.Body.List {
		if decided && (len(clauses) == 0 || clause != clauses[0]) {
			l.Discard(clause.Pos(), clause.End())
			continue
		}
		for _, e := range clause.(*ast.CaseClause).List {
			l.compared(e, l.Info.TypeOf(s.Tag), e)
		}
		l.block(clause.(*ast.CaseClause).Body)
	}
}

func (l *lowerer) constantCases(s *ast.SwitchStmt) bool {
	for _, clause := range s.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			if l.Info.Types[e].Value == nil {
				return false
			}
		}
	}
	return true
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	l.stmt(s.Init)
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	case *ast.ExprStmt:
		guard = assign.X
	}
	operand := l.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	l.inBranch = true
	for _, clause := range s.Body.List {
		if obj, ok := l.Info.Implicits[clause].(*types.Var); ok {
			v, value := l.declare(obj, flow.Storage), l.pointersOf(l.unbox(operand, obj.Type()), obj.Type())
			v.clause = clause.(*ast.CaseClause)
			l.Cells[v.cell].Hold(value.Value)
			l.Flow(v.cell, value, step(flow.Enclosed, clause))
		}
		l.block(clause.(*ast.CaseClause).Body)
	}
}
