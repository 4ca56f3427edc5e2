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

// bypass describes the paths round a note, which lets the guard see that one is lost.
func (n *noter) bypass(note check.Cost) finding.Bypass {
	pos := cmp.Or(note.Runs, note.Node.Pos())
	if note.Alloc.Certainty == finding.Unsure || n.Paths.At(pos).Cold {
		return finding.Bypass{}
	}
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
