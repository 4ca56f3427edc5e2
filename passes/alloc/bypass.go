package alloc

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/paths"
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
	returned, branches := n.returnedLiterals(), n.branches()
	onDemand := map[int32]bool{} // the branches that make room in a reused slice
	for _, note := range notes {
		pos := cmp.Or(note.Runs, note.Node.Pos())
		if note.Alloc.Certainty == finding.Unsure || n.Paths.At(pos).Fails {
			continue
		}
		bypasses := n.Paths.Bypasses(pos)
		note.Alloc.Bypass = n.describeBypasses(bypasses)
		note.Alloc.Bypass.Nested = holds(branches, pos)
		if note.Alloc.Kind == finding.Slice && slices.ContainsFunc(bypasses.Conditions, n.testsReusedCapacity) {
			onDemand[bypasses.Sides[0]] = true
		}
		if len(returned) > 0 {
			note.Alloc.Stage = 1
		}
		for within := n.Paths.At(pos).Within; within != nil; within = n.Paths.At(within.Pos()).Within {
			if returned[within] {
				note.Alloc.Stage++
			}
		}
	}
	for _, note := range notes {
		if sides := note.Alloc.Bypass.Sides; len(sides) > 0 && onDemand[sides[0]] {
			note.Alloc.Odds = max(note.Alloc.Odds, finding.Unlikely)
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

// branches returns the outermost bodies of the function's if statements and cases, in order.
func (n *noter) branches() (bodies []model.Span) {
	ast.Inspect(n.Syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt:
			bodies = append(bodies, model.Span{From: node.Body.Pos(), To: node.End()})
		case *ast.CaseClause, *ast.CommClause:
			bodies = append(bodies, model.Span{From: node.Pos(), To: node.End()})
		default:
			return true
		}
		return false
	})
	return bodies
}

func holds(ordered []model.Span, pos token.Pos) bool {
	i := sort.Search(len(ordered), func(i int) bool { return ordered[i].To > pos })
	return i < len(ordered) && ordered[i].From <= pos
}

// testsReusedCapacity reports whether a condition, which may be nil, asks for the capacity of a slice
// that outlives the call, as in: if cap(d.buf) < n { d.buf = make([]byte, n) }.
func (n *noter) testsReusedCapacity(cond ast.Expr) bool {
	if cond == nil {
		return false
	}
	for node := range ast.Preorder(cond) {
		if call, ok := node.(*ast.CallExpr); ok && typed.Builtin(n.TypesInfo, call) == "cap" {
			v := idiom.Holder(n.TypesInfo, call.Args[0])
			return v == nil || n.owner(v) != finding.Own
		}
	}
	return false
}

func (n *noter) describeBypasses(bypasses paths.Bypasses) finding.Bypass {
	return finding.Bypass{
		Tests: n.tests(bypasses.Conditions), Failing: n.tests(bypasses.Failing), Apart: bypasses.Apart, EndLoop: bypasses.EndLoop,
		Sides: bypasses.Sides[:min(len(bypasses.Sides), maxTests)],
	}
}

func (n *noter) tests(conditions []ast.Expr) string {
	var tests []string
	for _, cond := range conditions {
		tests = n.appendTests(tests, cond)
	}
	slices.Sort(tests)
	return strings.Join(tests[:min(len(tests), maxTests)], ",")
}

// appendTests adds a word for each operand of a condition. The words stay the same when variables are
// renamed, and when conditions are inverted, joined or split.
func (n *noter) appendTests(tests []string, cond ast.Expr) []string {
	switch e := ast.Unparen(cond).(type) {
	case nil:
		return append(tests, "case")
	case *ast.Ident:
		if value := n.ValueOf(e); value != nil && len(tests) < maxTests {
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
