package paths

import (
	"go/ast"
	"go/constant"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

var (
	debugSwitch = regexp.MustCompile(`^(?i:(is|enable|do)?(debug|debugging|trace|tracing|verbose)(enabled|on|mode)?)$`)
	logPackage  = regexp.MustCompile(`(^|/)(\w?log\w*|trace|zap(core)?)(/v\d+)?$`)
)

// A verdict says what the outcome of a test shows.
type verdict uint8

const (
	neutral  verdict = iota
	failed           // an error has occurred, debugging is on, or the outcome is impossible
	signaled         // the error at hand is a normal event such as io.EOF
)

// judge says what it shows that cond has the given outcome.
func (r *reacher) judge(cond ast.Expr, outcome bool) verdict {
	if value := r.info.Types[cond].Value; value != nil && value.Kind() == constant.Bool {
		if constant.BoolVal(value) != outcome {
			return failed
		}
		return neutral
	}
	if outcome && r.enablesDebugging(cond) {
		return failed
	}
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			return r.judge(cond.X, !outcome)
		}
	case *ast.BinaryExpr:
		switch cond.Op {
		case token.LAND, token.LOR:
			x, y := r.judge(cond.X, outcome), r.judge(cond.Y, outcome)
			if bothHold := outcome == (cond.Op == token.LAND); bothHold || x == y || max(x, y) == signaled {
				return max(x, y)
			}
		case token.EQL, token.NEQ:
			equal := outcome == (cond.Op == token.EQL)
			return max(r.judgeComparison(cond.X, cond.Y, equal), r.judgeComparison(cond.Y, cond.X, equal))
		}
	case *ast.CallExpr:
		// errors.Is, errors.As, os.IsNotExist and their like
		if outcome && len(cond.Args) > 0 && r.isErrorValue(cond.Args[0]) && r.asksKind(cond) {
			if slices.ContainsFunc(cond.Args, r.isSignal) {
				return signaled
			}
			return failed
		}
	}
	return neutral
}

func (p *Paths) asksKind(call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(p.info, call)
	return fn != nil && (strings.HasPrefix(fn.Name(), "Is") || fn.Name() == "As")
}

// judgeComparison says what it shows that subject is, or is not, equal to value.
func (r *reacher) judgeComparison(subject, value ast.Expr, equal bool) verdict {
	switch {
	case r.isNil(value):
		if !equal && (r.isErrorValue(subject) || r.isRecovered(subject)) {
			return failed
		}
	case !equal || !r.isErrorValue(subject):
	case r.isSignal(value):
		return signaled
	case r.isFailure(value):
		return failed
	}
	return neutral
}

func (r *reacher) isRecovered(e ast.Expr) bool {
	return r.callsBuiltin(e, "recover") || r.recovered != nil && r.object(e) == r.recovered
}

// noteRecover remembers the variable in which s keeps the result of recover.
func (r *reacher) noteRecover(s ast.Stmt) {
	if assign, ok := s.(*ast.AssignStmt); ok && r.callsBuiltin(assign.Rhs[0], "recover") {
		r.recovered = r.object(assign.Lhs[0])
	}
}

// judgeClause says what it shows that s takes clause.
func (r *reacher) judgeClause(s ast.Stmt, clause *ast.CaseClause) verdict {
	expression, ok := s.(*ast.SwitchStmt)
	if !ok || len(clause.List) == 0 {
		return neutral
	}
	result := failed
	for _, e := range clause.List {
		var v verdict
		if expression.Tag == nil {
			v = r.judge(e, true)
		} else {
			v = r.judgeComparison(expression.Tag, e, true)
		}
		if v != failed {
			result = v
		}
	}
	return result
}

// excludesSuccess reports whether the clauses after this one are reached only with an error.
func (r *reacher) excludesSuccess(s ast.Stmt, clause *ast.CaseClause) bool {
	expression, ok := s.(*ast.SwitchStmt)
	return ok && slices.ContainsFunc(clause.List, func(e ast.Expr) bool {
		if expression.Tag == nil {
			return r.judge(e, false) == failed
		}
		return r.judgeComparison(expression.Tag, e, false) == failed
	})
}

// enablesDebugging reports whether cond is a switch for debugging output, or asks a logger for one.
// Such a guard is the remedy for the cost of a log call, so it must end the finding.
func (p *Paths) enablesDebugging(cond ast.Expr) bool {
	if call, ok := ast.Unparen(cond).(*ast.CallExpr); ok {
		cond = call.Fun
	}
	obj := p.object(cond)
	if obj == nil || obj.Pkg() == nil {
		return false
	}
	asksLevel := obj.Name() == "Enabled" || obj.Name() == "IsLevelEnabled" || obj.Name() == "V"
	return asksLevel && logPackage.MatchString(obj.Pkg().Path()) || debugSwitch.MatchString(obj.Name())
}
