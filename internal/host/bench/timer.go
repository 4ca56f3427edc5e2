package bench

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A timerMap tells set-up from what a benchmark times, by where its source calls the methods of
// testing.B. It holds the functions of each test file.
type timerMap map[string][]*timedFunc

// A timedFunc is a function or a literal, with the lines that it runs while the timer is off.
type timedFunc struct {
	lineRange
	untimed []lineRange
}

type lineRange struct{ first, last int }

func (r lineRange) contains(line int) bool { return r.first <= line && line <= r.last }

// isUntimed reports whether a sample is of set-up, or of the test binary's own work.
func (m timerMap) isUntimed(s *pprof.Sample) bool {
	for _, location := range s.Location {
		for _, at := range location.Line {
			switch fn := at.Function; {
			case fn.Name == "runtime.main", fn.Name == "runtime/pprof.profileWriter": // benchmarks have their own goroutines
				return true
			case is.TestFileName(fn.Filename) && m.isOff(fn.Filename, int(fn.StartLine), int(at.Line)):
				return true
			}
		}
	}
	return false
}

// isOff reports whether the timer is off at a line of the function that begins at start.
func (m timerMap) isOff(file string, start, line int) bool {
	funcs, ok := m[file]
	if !ok {
		funcs = readTimers(file)
		m[file] = funcs
	}
	i := slices.IndexFunc(funcs, func(fn *timedFunc) bool { return fn.first == start && fn.contains(line) })
	return i >= 0 && slices.ContainsFunc(funcs[i].untimed, func(r lineRange) bool { return r.contains(line) })
}

func readTimers(name string) (funcs []*timedFunc) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Body != nil {
				funcs = append(funcs, readTimer(fset, n.Type, n.Body))
			}
		case *ast.FuncLit:
			funcs = append(funcs, readTimer(fset, n.Type, n.Body))
		}
	}
	return funcs
}

// readTimer takes a line for untimed only if it plainly is. Set-up that it misses drops out of the
// difference of two runs, unless it grows with b.N.
func readTimer(fset *token.FileSet, signature *ast.FuncType, body *ast.BlockStmt) *timedFunc {
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	fn := &timedFunc{lineRange: lineRange{line(signature.Pos()), line(body.End())}}
	off := func(first, last int) { fn.untimed = append(fn.untimed, lineRange{first, last}) }
	b := benchmarkParameter(signature)
	if b == "" {
		return fn
	}
	for _, stmt := range body.List {
		if loop, ok := stmt.(*ast.ForStmt); ok && methodCalled(loop.Cond, b) == "Loop" {
			off(fn.first, line(loop.Pos())-1)
			off(line(loop.End())+1, fn.last)
		} else if methodCalled(stmt, b) == "ResetTimer" {
			off(fn.first, line(stmt.Pos())-1)
		}
	}
	ast.Inspect(body, func(n ast.Node) bool {
		if methodCalled(n, b) == "Run" { // only the sub-benchmarks are timed, on other goroutines
			off(fn.first, fn.last)
		}
		if block, ok := n.(*ast.BlockStmt); ok {
			stopped := false
			for _, stmt := range block.List {
				stopped = stopped && !startsTimer(stmt, b) || methodCalled(stmt, b) == "StopTimer"
				if stopped {
					off(line(stmt.Pos()), line(stmt.End()))
				}
			}
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return fn
}

// benchmarkParameter returns the name of a function's *testing.B, or "".
func benchmarkParameter(signature *ast.FuncType) string {
	for _, field := range signature.Params.List {
		if pointer, ok := field.Type.(*ast.StarExpr); ok && len(field.Names) == 1 {
			if t, ok := pointer.X.(*ast.SelectorExpr); ok && t.Sel.Name == "B" {
				return field.Names[0].Name
			}
		}
	}
	return ""
}

// methodCalled returns the method of variable b that an expression or a statement calls, or "".
func methodCalled(n ast.Node, b string) string {
	if stmt, ok := n.(*ast.ExprStmt); ok {
		n = stmt.X
	}
	if receiver, method := typed.Method(n); isVariable(receiver, b) {
		return method
	}
	return ""
}

// startsTimer reports whether a statement starts the timer of b, or passes b to code that may.
func startsTimer(stmt ast.Stmt, b string) bool {
	for n := range ast.Preorder(stmt) {
		call, ok := n.(*ast.CallExpr)
		passesB := ok && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isVariable(arg, b) })
		if passesB || methodCalled(n, b) == "StartTimer" {
			return true
		}
	}
	return false
}

func isVariable(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name
}
