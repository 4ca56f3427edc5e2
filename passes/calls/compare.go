package calls

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A speller turns the body of a less function into that of a comparison.
type speller struct {
	checker
	sorting sorting
	fix     *rewrite.Fix
	names   map[ast.Node]string // of the elements
}

func (s sorting) isOfPointers() bool { return is.A[*types.Pointer](s.element.Underlying()) }

// affordsNumberKey reports whether the sort makes up, on sorted input, for the two branches that cmp.Compare takes and < does not.
func (s sorting) affordsNumberKey() bool { return !s.isStable && s.isOfPointers() }

// swapsRegisters reports whether a method is called on the second element, so that the two must change places first.
func (s sorting) swapsRegisters(receiver ast.Expr) bool {
	return !s.isOfPointers() && slices.ContainsFunc(s.elements[1], func(element inspector.Cursor) bool { return is.Within(element.Node(), receiver) })
}

// comparison returns a func literal that is negative exactly where the less function of s is true.
func (k checker) comparison(fix *rewrite.Fix, s sorting) string {
	body := s.body.Node().(*ast.BlockStmt)
	params := freePair(body, s.slice)
	sp := speller{k, s, fix, map[ast.Node]string{}}
	for i, elements := range s.elements {
		for _, element := range elements {
			sp.names[element.Node()] = params[i]
		}
	}
	return "func(" + params[0] + ", " + params[1] + " " + fix.Type(s.element) + ") " + fix.Builtin("int") + " " + sp.spell(body)
}

// freePair returns two names that code does not use for anything but fields and methods.
func freePair(code ...ast.Node) [2]string {
	used := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			used[n.Name] = true
		}
		return true
	}
	for _, n := range code {
		ast.Inspect(n, visit)
	}
	for _, pair := range [][2]string{{"a", "b"}, {"x", "y"}, {"left", "right"}} {
		if !used[pair[0]] && !used[pair[1]] {
			return pair
		}
	}
	return [2]string{"first", "second"} // Build refuses if these are taken too
}

// spell returns the text of n with names for the elements, and comparisons for its own results.
func (sp speller) spell(n ast.Node) string {
	var b strings.Builder
	done := n.Pos()
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		text := sp.names[n]
		if ret, ok := n.(*ast.ReturnStmt); ok && !slices.ContainsFunc(stack, func(n ast.Node) bool { return is.A[*ast.FuncLit](n) }) {
			text = "return " + sp.threeWay(ret)
		}
		if text != "" {
			b.WriteString(sp.src.Between(done, n.Pos()) + text)
			done = n.End()
		}
		return text == ""
	})
	return b.String() + sp.src.Between(done, n.End())
}

// threeWay returns an int that is negative if ret returns true, and positive if it would with the
// elements swapped.
func (sp speller) threeWay(ret *ast.ReturnStmt) string {
	if len(ret.Results) == 1 {
		switch e := ast.Unparen(ret.Results[0]).(type) {
		case *ast.BinaryExpr:
			if isOrder := e.Op == token.LSS || e.Op == token.GTR; isOrder && isTotallyOrdered(sp.TypesInfo.TypeOf(e.X)) {
				return sp.compare(e)
			}
		case *ast.CallExpr:
			if fn := typed.Callee(sp.TypesInfo, e); fn != nil && timeOrders[fn.FullName()] != "" {
				if receiver, ok := typed.MethodOf(sp.TypesInfo, e); ok && is.Named(sp.TypesInfo.TypeOf(receiver.X), "time", "Time") {
					if sp.sorting.swapsRegisters(receiver.X) {
						sp.fix.Unless(isSortedAlready)
					}
					return fmt.Sprintf(timeOrders[fn.FullName()], sp.spell(receiver.X), sp.spell(e.Args[0]))
				}
			}
		}
	}
	sp.fix.Refuse()
	return "0"
}

var timeOrders = map[string]string{"(time.Time).Before": "%s.Compare(%s)", "(time.Time).After": "-%s.Compare(%s)"}

func (sp speller) compare(e *ast.BinaryExpr) string {
	left, right, t := sp.spell(e.X), sp.spell(e.Y), sp.TypesInfo.TypeOf(e.X)
	if n, isConstant := typed.Integer(sp.TypesInfo, e.Y); isConstant {
		if n != 0 || e.Op != token.LSS || !types.Identical(t, types.Typ[types.Int]) {
			sp.fix.Refuse() // it compares no two elements
		}
		return left // as in bytes.Compare(a, b) < 0
	}
	if !sp.Effects.Pure(e) {
		sp.fix.Refuse() // the calls would change places
	}
	pkg := "cmp"
	if is.Basic(t, types.IsString) {
		// cmp.Compare would read the strings twice. strings.Compare lets them escape.
		if pkg = "strings"; !sp.isOfElement(e.X) || !sp.isOfElement(e.Y) {
			sp.fix.Unless("its keys are strings on the stack, from where they would escape")
		}
		if !is.String(t) {
			left, right = sp.fix.Builtin("string")+"("+left+")", "string("+right+")"
		}
	} else if !sp.sorting.affordsNumberKey() {
		sp.fix.Unless(isSortedAlready)
	}
	if e.Op == token.GTR {
		left, right = right, left
	}
	return sp.fix.Qualified(pkg, "Compare") + "(" + left + ", " + right + ")"
}

// isOfElement reports whether e is a constant, one of the two elements, or a field or an element that they lead to.
func (sp speller) isOfElement(e ast.Expr) bool {
	if sp.names[e] != "" || sp.TypesInfo.Types[e].Value != nil {
		return true
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return sp.isOfElement(e.X)
	case *ast.IndexExpr:
		return is.A[*types.Map](sp.Effects.Core(e.X)) || sp.isOfElement(e.X)
	}
	return false
}
