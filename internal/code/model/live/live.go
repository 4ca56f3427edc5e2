// Package live tells which code the compiler's front end keeps.
package live

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// Condition reports the outcome of e if constants decide it, as in "debug && x > 0". It also returns
// what is left to evaluate, which is nil if nothing is.
func Condition(info *types.Info, e ast.Expr) (rest ast.Expr, outcome, decided bool) {
	if value := info.Types[e].Value; value != nil {
		return nil, constant.BoolVal(value), true
	}
	b, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || b.Op != token.LAND && b.Op != token.LOR {
		return e, false, false
	}
	shortCircuit := b.Op == token.LOR
	left, x, knowX := Condition(info, b.X)
	if knowX && x == shortCircuit {
		return left, x, true
	}
	right, y, knowY := Condition(info, b.Y)
	if knowX && left == nil {
		return right, y, knowY
	}
	return e, y, knowY && (knowX || y == shortCircuit)
}

// Statements returns list up to a statement that control cannot pass, unless a label follows it.
func Statements(info *types.Info, list []ast.Stmt) []ast.Stmt {
	labelled := func(s ast.Stmt) bool { _, ok := s.(*ast.LabeledStmt); return ok }
	for i := 0; i < len(list)-1; i++ {
		if terminates(info, list[i]) {
			next := slices.IndexFunc(list[i:], labelled)
			if next < 0 {
				return list[:i+1]
			}
			i += next - 1
		}
	}
	return list
}

func terminates(info *types.Info, s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok == token.GOTO
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		if !ok {
			return false
		}
		name, ok := call.Fun.(*ast.Ident)
		return ok && name.Name == "panic" && info.Types[name].IsBuiltin()
	case *ast.BlockStmt:
		return len(s.List) > 0 && terminates(info, s.List[len(s.List)-1])
	case *ast.IfStmt:
		_, outcome, decided := Condition(info, s.Cond)
		switch {
		case !decided:
			return terminates(info, s.Body) && terminates(info, s.Else)
		case outcome:
			return terminates(info, s.Body)
		}
		return terminates(info, s.Else)
	}
	return false
}

// Clauses returns the clauses of a switch that are compiled: at most one, if constants choose it.
func Clauses(info *types.Info, s *ast.SwitchStmt) (clauses []ast.Stmt, decided bool) {
	tag := constant.MakeBool(true)
	if s.Tag != nil {
		if tag = info.Types[s.Tag].Value; tag == nil {
			return s.Body.List, false
		}
	}
search:
	for i, clause := range s.Body.List {
		cases := clause.(*ast.CaseClause).List
		if cases == nil {
			clauses = s.Body.List[i : i+1]
		}
		for _, e := range cases {
			value := info.Types[e].Value
			if value == nil {
				return s.Body.List, false
			}
			if constant.Compare(tag, token.EQL, value) {
				clauses = s.Body.List[i : i+1]
				break search
			}
		}
	}
	if len(clauses) == 1 && fallsThrough(clauses[0].(*ast.CaseClause).Body) {
		return s.Body.List, false
	}
	return clauses, true
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	last, ok := body[len(body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}
