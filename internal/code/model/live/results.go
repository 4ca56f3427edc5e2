package live

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// A Result is what a function gives as its last result on every return.
type Result uint8

const (
	Varies Result = iota
	Nil
	False
	True
	none // no return statement has been seen
)

// LastResult returns that of a function, given what its calls return.
func LastResult(info *types.Info, body *ast.BlockStmt, of func(*ast.CallExpr) Result) Result {
	r := returns{info, of, none}
	if r.list(body.List); r.result == none {
		return Varies
	}
	return r.result
}

type returns struct {
	info   *types.Info
	of     func(*ast.CallExpr) Result
	result Result
}

// list reads the return statements that constants do not rule out. It reports whether control can
// leave the statements only by one of them.
func (r *returns) list(list []ast.Stmt) (returned bool) {
	for _, s := range list {
		if _, labelled := s.(*ast.LabeledStmt); labelled {
			r.result = Varies // a goto may lead anywhere
		}
		returned = returned || r.stmt(s)
	}
	return returned
}

func (r *returns) stmt(s ast.Stmt) (returned bool) {
	switch s := s.(type) {
	case nil:
		return false
	case *ast.ReturnStmt:
		if result := r.operand(s.Results); r.result == none {
			r.result = result
		} else if r.result != result {
			r.result = Varies
		}
		return true
	case *ast.BlockStmt:
		return r.list(s.List)
	case *ast.IfStmt:
		if _, outcome, decided := Condition(r.info, s.Cond); decided && outcome {
			return r.stmt(s.Body)
		} else if decided {
			return r.stmt(s.Else)
		}
	case *ast.SwitchStmt:
		if clauses, decided := Clauses(r.info, s); decided {
			return len(clauses) == 1 && r.clause(clauses[0].(*ast.CaseClause).Body)
		}
	}
	ast.Inspect(s, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			r.stmt(ret)
		}
		_, expression := n.(ast.Expr)
		return !expression
	})
	return false
}

// clause is list for the body of a case. Any but a lone statement may be skipped by a break.
func (r *returns) clause(body []ast.Stmt) bool { return r.list(body) && len(body) == 1 }

func (r *returns) operand(results []ast.Expr) Result {
	if len(results) == 0 {
		return Varies
	}
	last := ast.Unparen(results[len(results)-1])
	switch tv := r.info.Types[last]; {
	case tv.IsNil():
		return Nil
	case tv.Value != nil && tv.Value.Kind() == constant.Bool && constant.BoolVal(tv.Value):
		return True
	case tv.Value != nil && tv.Value.Kind() == constant.Bool:
		return False
	}
	if call, ok := last.(*ast.CallExpr); ok {
		return r.of(call)
	}
	return Varies
}
