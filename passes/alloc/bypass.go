package alloc

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// maxTests keeps a baseline's lines short.
const maxTests = 12

// addPaths says of each note which paths lead round it, and which returned literals hold it. That lets
// the guard see that it runs more often than it did.
func (n *noter) addPaths(notes []check.Cost) {
	if len(notes) == 0 {
		return
	}
	returned := n.returnedLiterals()
	for _, note := range notes {
		pos := cmp.Or(note.Runs, note.Node.Pos())
		if note.Alloc.Certainty == finding.Unsure || n.Paths.At(pos).Cold {
			continue
		}
		if note.Alloc.Bypass = n.bypass(pos); len(returned) > 0 {
			note.Alloc.Stage = 1
		}
		for within := n.Paths.At(pos).Within; within != nil; within = n.Paths.At(within.Pos()).Within {
			if returned[within] {
				note.Alloc.Stage++
			}
		}
	}
}

// returnedLiterals finds the func literals that the function returns, as they are or converted.
func (n *noter) returnedLiterals() map[ast.Node]bool {
	returned := map[ast.Node]bool{}
	for node := range ast.Preorder(n.Syntax) {
		s, ok := node.(*ast.ReturnStmt)
		if !ok {
			continue
		}
		for _, result := range s.Results {
			if operand, ok := typed.Converted(n.TypesInfo, result); ok {
				result = operand
			}
			if literal, ok := ast.Unparen(result).(*ast.FuncLit); ok {
				returned[literal] = true
			}
		}
	}
	return returned
}

func (n *noter) bypass(pos token.Pos) finding.Bypass {
	bypasses := n.Paths.Bypasses(pos)
	var tests []string
	for _, cond := range bypasses.Conditions {
		tests = n.appendTests(tests, cond)
	}
	slices.Sort(tests)
	tests = tests[:min(len(tests), maxTests)]
	return finding.Bypass{Tests: strings.Join(tests, ","), Apart: bypasses.Apart, EndLoop: bypasses.EndLoop}
}

// appendTests adds a word for each operand of a condition. The words stay the same when variables are
// renamed, and when conditions are inverted, joined or split.
func (n *noter) appendTests(tests []string, cond ast.Expr) []string {
	switch e := ast.Unparen(cond).(type) {
	case nil:
		return append(tests, "case")
	case *ast.Ident:
		if value := n.valueOf(e); value != nil && len(tests) < maxTests {
			return n.appendTests(tests, value)
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return n.appendTests(tests, e.X)
		}
	case *ast.BinaryExpr:
		if is.ShortCircuit(e) {
			return n.appendTests(n.appendTests(tests, e.X), e.Y)
		}
		if callee := typed.Callee(n.TypesInfo, ast.Unparen(e.X)); callee != nil {
			return append(tests, callee.Name())
		}
		if basic, ok := n.TypesInfo.TypeOf(e.X).Underlying().(*types.Basic); ok {
			return append(tests, types.Default(basic).String())
		}
		return append(tests, "equal")
	case *ast.CallExpr:
		if callee := typed.Callee(n.TypesInfo, e); callee != nil {
			return append(tests, callee.Name())
		}
	}
	return append(tests, "bool")
}
