package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// nearby bounds searches among neighbouring statements, to keep the work linear.
const nearby = 16

var (
	errorType      = types.Universe.Lookup("error").Type()
	errorInterface = errorType.Underlying().(*types.Interface)

	// Names say what an interface or a table of status codes hides from the analysis.
	buildsError  = regexp.MustCompile(`^(?i:(new|make).*err(or)?f?|.*errorf|error)$`)
	soundsFatal  = regexp.MustCompile(`Err|^err|(?i:fatal|fail|panic|throw|crash|abort|^exit|usage|^die|^bad|invalid|unexpected)`)
	reportsError = regexp.MustCompile(`^(?i:(report|add|set|save|record|log|write|handle|syntax|soft)?` +
		`(err|error|fail|fatal|panic|throw|warn|warning)(f|ln|w|at|atf|now|context)?)$`)
)

// isError reports whether t is meant as an error. A concrete type must say so in its name, since
// results and values of all kinds have an Error method too.
func isError(t types.Type) bool {
	if t == nil || t == errorType {
		return t != nil
	}
	name := typeName(t)
	return (strings.Contains(name, "Err") || strings.HasPrefix(name, "err")) && types.Implements(t, errorInterface)
}

// errorResult returns the last result of a function if it is an error.
func errorResult(signature *types.Signature) *types.Var {
	if results := signature.Results(); results.Len() > 0 && isError(results.At(results.Len()-1).Type()) {
		return results.At(results.Len() - 1)
	}
	return nil
}

func (p *Paths) object(e ast.Expr) types.Object { return typed.Object(p.info, e) }

func (p *Paths) isNil(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "nil" && p.info.Types[e].IsNil()
}

func (p *Paths) callsBuiltin(e ast.Expr, name string) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	id, ok := ast.Unparen(call.Fun).(*ast.Ident)
	return ok && id.Name == name && p.info.Uses[id] == types.Universe.Lookup(name)
}

// isSignal reports whether e is an error that announces a normal event.
func (p *Paths) isSignal(e ast.Expr) bool {
	obj := p.object(e)
	return is.Global(obj) && (obj.Name() == "EOF" || obj.Name() == "SkipDir" || obj.Name() == "SkipAll")
}

// isFailure reports whether e, which is used as an error, is sure not to be nil or a signal.
func (p *Paths) isFailure(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		return p.callFails(e)
	}
	switch obj := p.object(e).(type) {
	case *types.Const:
		return true
	case *types.Var:
		return is.Global(obj) && !p.isSignal(e) && (obj.Exported() || len(obj.Name()) > 3 && strings.HasPrefix(obj.Name(), "err"))
	}
	return false
}

func (p *Paths) callFails(call *ast.CallExpr) bool {
	if fun := p.info.Types[call.Fun]; fun.IsType() {
		operand := call.Args[0]
		return p.info.Types[operand].Value != nil && !p.isZero(operand) || typeName(fun.Type) != "Errno" && !p.isNil(operand) && !types.IsInterface(fun.Type)
	}
	fn := typed.Callee(p.info, call)
	if p.Of(fn).Fails || p.callsBuiltin(call, "new") {
		return true
	}
	if !isError(p.info.TypeOf(call)) {
		return false
	}
	// A wrapper passes on whatever it is given.
	if i := slices.IndexFunc(call.Args, p.isErrorValue); i >= 0 {
		return p.isFailure(call.Args[i])
	}
	return fn != nil && len(call.Args) > 0 && buildsError.MatchString(fn.Name())
}

func (p *Paths) isErrorValue(e ast.Expr) bool { return isError(p.info.TypeOf(e)) }

func (p *Paths) isZero(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	if value := p.info.Types[e].Value; value != nil {
		return slices.Contains([]string{"0", "-1", `""`, "false"}, value.ExactString())
	}
	return p.isNil(e)
}

// returnFails reports whether ret, the last statement of list, gives a non-nil error.
func (p *Paths) returnFails(ret *ast.ReturnStmt, list []ast.Stmt, signature *types.Signature, inBranch bool) bool {
	result := errorResult(signature)
	if result == nil {
		return false
	}
	before := list[max(0, len(list)-1-nearby) : len(list)-1]
	if len(ret.Results) == 0 {
		return p.holdsFailure(result, before)
	}
	others, err := ret.Results[:len(ret.Results)-1], ret.Results[len(ret.Results)-1]
	if p.isNil(err) || p.isSignal(err) {
		return false
	}
	if p.isFailure(err) || p.holdsFailure(p.object(err), before) {
		return true
	}
	if !inBranch {
		return false
	}
	if call, ok := err.(*ast.CallExpr); ok {
		fn := typed.Callee(p.info, call)
		if fn != nil && fn.Name() == "Err" && is.From("context", fn) {
			return true
		}
		if !slices.ContainsFunc(call.Args, p.isErrorValue) {
			return false
		}
	}
	// A branch that returns nothing but an error has one to return.
	return len(others) > 0 && !slices.ContainsFunc(others, func(e ast.Expr) bool { return !p.isZero(e) })
}

// holdsFailure reports whether the statements leave a non-nil error in v.
func (p *Paths) holdsFailure(v types.Object, before []ast.Stmt) bool {
	if v == nil {
		return false
	}
	for _, s := range slices.Backward(before) {
		switch s := s.(type) {
		case *ast.ExprStmt, *ast.IncDecStmt:
		case *ast.AssignStmt:
			if i := slices.IndexFunc(s.Lhs, func(e ast.Expr) bool { return p.object(e) == v }); i >= 0 {
				return len(s.Lhs) == len(s.Rhs) && p.isFailure(s.Rhs[i])
			}
		case *ast.IfStmt:
			operand, op := p.nilTest(s.Cond)
			return op == token.EQL && p.object(operand) == v && s.Else == nil && is.EndedByJump(s.Body)
		default:
			return false
		}
	}
	return false
}

// nilTest takes apart x == nil and x != nil.
func (p *Paths) nilTest(cond ast.Expr) (ast.Expr, token.Token) {
	if test, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok {
		if p.isNil(test.Y) {
			return test.X, test.Op
		}
		if p.isNil(test.X) {
			return test.Y, test.Op
		}
	}
	return nil, token.ILLEGAL
}

// notesFailure reports whether s stores, collects or reports an error.
func (p *Paths) notesFailure(s ast.Stmt) bool {
	fails := func(e ast.Expr) bool { return p.isErrorValue(e) && p.isFailure(e) }
	switch s := s.(type) {
	case *ast.AssignStmt:
		last := s.Rhs[len(s.Rhs)-1]
		if p.callsBuiltin(last, "append") {
			return slices.ContainsFunc(ast.Unparen(last).(*ast.CallExpr).Args[1:], fails)
		}
		return fails(last)
	case *ast.SendStmt:
		return fails(s.Value)
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			// A call that is handed an error may be handed nil.
			if slices.ContainsFunc(call.Args, p.isErrorValue) {
				return slices.ContainsFunc(call.Args, fails)
			}
			callee := p.object(call.Fun)
			return callee != nil && reportsError.MatchString(callee.Name())
		}
	}
	return false
}
