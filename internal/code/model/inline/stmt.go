package inline

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/live"
	"github.com/perflint/perflint/internal/code/typed"
)

func (c *counter) block(list []ast.Stmt) {
	for _, s := range live.Statements(c.Info, list) {
		c.stmt(s)
	}
}

func (c *counter) stmt(s ast.Stmt) {
	if c.total > c.limit {
		return
	}
	switch s := s.(type) {
	case *ast.BlockStmt:
		c.block(s.List)
	case *ast.ExprStmt:
		c.expr(s.X)
	case *ast.AssignStmt:
		c.assign(s.Lhs, s.Rhs, is.PlainAssignment(s))
	case *ast.DeclStmt:
		c.declare(s.Decl.(*ast.GenDecl))
	case *ast.IncDecStmt:
		c.total += 2
		c.expr(s.X)
	case *ast.SendStmt:
		c.total++
		c.expr(s.Chan)
		c.exprAs(s.Value, typed.Core(c.Info.TypeOf(s.Chan)).(*types.Chan).Elem())
	case *ast.ReturnStmt:
		c.total++
		c.values(s.Results, func(i int) types.Type { return c.sig.Results().At(i).Type() })
	case *ast.BranchStmt:
		if s.Tok != token.FALLTHROUGH {
			c.total++
		}
	case *ast.LabeledStmt:
		c.total++
		c.stmt(s.Stmt)
	case *ast.GoStmt:
		c.forbid(Starts)
		c.expr(s.Call)
	case *ast.DeferStmt:
		c.forbid(Defers)
		c.expr(s.Call)
	case *ast.IfStmt:
		c.ifStmt(s)
	case *ast.ForStmt:
		c.total++
		c.stmt(s.Init)
		c.expr(s.Cond)
		c.stmt(s.Post)
		c.block(s.Body.List)
	case *ast.RangeStmt:
		c.rangeStmt(s)
	case *ast.SwitchStmt:
		c.switchStmt(s)
	case *ast.TypeSwitchStmt:
		c.typeSwitch(s)
	case *ast.SelectStmt:
		c.total++
		for _, clause := range s.Body.List {
			c.total++
			c.comm(clause.(*ast.CommClause).Comm)
			c.block(clause.(*ast.CommClause).Body)
		}
	}
}

// comm counts the operation of a select case, where a receive always assigns two values.
func (c *counter) comm(s ast.Stmt) {
	c.stmt(s)
	switch s := s.(type) {
	case *ast.ExprStmt:
		c.total += 3
	case *ast.AssignStmt:
		c.total += 2 - len(s.Lhs)
	}
}

func (c *counter) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		names := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			names[i] = name
		}
		if len(spec.Values) == 0 {
			c.total += len(names) - 1 // each is set to zero by a statement of its own
		}
		c.assign(names, spec.Values, true)
	}
}

func (c *counter) assign(lhs, rhs []ast.Expr, converts bool) {
	c.total++
	for i, e := range lhs {
		c.assignee(e)
		if name, ok := e.(*ast.Ident); ok && len(lhs) == len(rhs) && c.Info.Defs[name] != nil {
			if lit, ok := rhs[i].(*ast.FuncLit); ok {
				if c.literals == nil {
					c.literals = map[types.Object]*ast.FuncLit{}
				}
				c.literals[c.Info.Defs[name]] = lit
			}
		}
	}
	c.values(rhs, func(i int) types.Type {
		if !converts {
			return nil
		}
		return c.Info.TypeOf(lhs[i])
	})
	if len(rhs) == 1 && len(lhs) > 1 {
		c.total -= tupleCost(len(lhs)) // an assignment is not charged for its temporaries
	}
}

func (c *counter) assignee(e ast.Expr) {
	if name, ok := e.(*ast.Ident); ok && name.Name != "_" && c.Info.Defs[name] != nil {
		c.total += declarationCost
	}
	c.expr(e)
}

// tupleCost is that of passing n results on through temporaries.
func tupleCost(n int) int { return 4*n + 1 }

// values counts expressions, or one with several results, that are assigned to the given types.
func (c *counter) values(list []ast.Expr, to func(int) types.Type) {
	if len(list) == 1 {
		if tuple, ok := c.Info.TypeOf(list[0]).(*types.Tuple); ok {
			c.expr(list[0])
			c.total += tupleCost(tuple.Len())
			for i := range tuple.Len() {
				c.convertImplicitly(tuple.At(i).Type(), to(i))
			}
			return
		}
	}
	for i, e := range list {
		c.exprAs(e, to(i))
	}
}

func (c *counter) ifStmt(s *ast.IfStmt) {
	c.stmt(s.Init)
	rest, outcome, decided := live.Condition(c.Info, s.Cond)
	c.expr(rest)
	if !decided {
		c.total++
	} else if rest != nil {
		c.total += 2 // _ = rest
	}
	if !decided || outcome {
		c.block(s.Body.List)
	}
	if !decided || !outcome {
		c.stmt(s.Else)
	}
}

func (c *counter) rangeStmt(s *ast.RangeStmt) {
	c.expr(s.X)
	if _, ok := typed.Core(c.Info.TypeOf(s.X)).(*types.Signature); ok {
		const stateVariable = 18
		c.total += stateVariable
		c.charge(literalCost + c.surcharge(s.X))
		return
	}
	c.total++
	c.assignee(s.Key)
	c.assignee(s.Value)
	c.block(s.Body.List)
}

func (c *counter) switchStmt(s *ast.SwitchStmt) {
	c.total++
	c.stmt(s.Init)
	clauses, decided := live.Clauses(c.Info, s)
	var tag types.Type
	if !decided && s.Tag != nil {
		c.expr(s.Tag)
		tag = c.Info.TypeOf(s.Tag)
	}
	for _, clause := range clauses {
		clause := clause.(*ast.CaseClause)
		c.total++
		if !decided {
			c.values(clause.List, func(int) types.Type { return tag })
		}
		c.block(clause.Body)
	}
}

func (c *counter) typeSwitch(s *ast.TypeSwitchStmt) {
	c.total++
	c.stmt(s.Init)
	variable := 0
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		variable = 1
		c.expr(guard.Rhs[0])
	case *ast.ExprStmt:
		c.expr(guard.X)
	}
	c.total += variable
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		c.total += 1 + variable
		for _, e := range clause.List {
			if c.Info.Types[e].IsNil() {
				c.total++
			}
		}
		c.block(clause.Body)
	}
}
