package effects

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const prelude = `package p

type point struct {
	x, y int
	tags [2]string
}

type alike point

func (p *point) move()     { p.x++ }
func (p *point) left() int { return p.x }
func (p point) sum() int   { return p.x + p.y }

var global int
var buffer []byte

func refill() []byte { buffer[0]++; return buffer }
func count() int { global++; return global }
func share(s string) string { return s }

func pair(s []int) (_, _ []int) { return s, s }

func bump()         { global++ }
func scratch() int  { s := make([]int, 1); s[0] = 1; return s[0] }
func again(n int)   { again(n) }
func ping(s []int)  { pong(s) }
func pong(s []int)  { ping(s); s[0]++ }

func f(n int, u uint, v point, p, q *point, a *alike, ip *int, s, t []int, ps []point, names []string,
	m, m2 map[int]int, ch chan int, call func(), e any) {
`

// load type-checks statements as the body of f and returns that body.
func load(t *testing.T, statements string) (*Index, inspector.Cursor) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(t.TempDir(), "p.go"), prelude+statements+"\n}", 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info}
	testenv.Require(t, pass, Analyzer)
	x := pass.ResultOf[Analyzer].(*Index)
	decl, _ := x.Decl(pkg.Scope().Lookup("f").(*types.Func))
	return x, Body(decl)
}

// lastValue returns e from a body that ends in _ = e.
func lastValue(body inspector.Cursor) ast.Expr {
	last, _ := body.LastChild()
	return last.Node().(*ast.AssignStmt).Rhs[0]
}

func TestAccess(t *testing.T) {
	for statement, want := range map[string]Access{
		"_ = v.tags[n]":             Read,
		"v.sum()":                   Read,
		"v.tags[n] = ``":            Written,
		"v.x++":                     Read | Written,
		"for v.x = range s {}":      Written,
		"v.move()":                  Addressed,
		"_ = (v).tags[:]":           Addressed,
		"_ = &v.y":                  Addressed,
		"call = func() { v.x = 1 }": Written | Captured | Detached,
		"for range (func(func() bool))(nil) { v.x = 1 }": Written | Captured,
	} {
		x, body := load(t, statement+"\n_ = v.y")
		first, _ := body.FirstChild()
		v := x.Var(lastValue(body).(*ast.SelectorExpr).X)
		if got := x.AccessIn(v, first.Node()); got != want {
			t.Errorf("%s: access is %04b, want %04b", statement, got, want)
		}
	}
}

func TestPureAndCanPanic(t *testing.T) {
	for e, want := range map[string]struct{ pure, panics bool }{
		"n + len(s)*2":      {true, false},
		"v.tags[1]":         {true, false},
		"m[n] / 2 << u":     {true, false},
		"e == nil":          {true, false},
		"func() { bump() }": {true, false},
		"p.x":               {true, true},
		"s[0]":              {true, true},
		"1 / n":             {true, true},
		"n << n":            {true, true},
		"e == e":            {true, true},
		"[2]int(s)":         {true, true},
		"make([]int, n)":    {true, true},
		"<-ch":              {false, false},
		"append(s, 1)":      {false, false},
		"v.sum()":           {false, true},
	} {
		x, body := load(t, "_ = "+e)
		if pure, panics := x.Pure(lastValue(body)), x.CanPanic(lastValue(body)); pure != want.pure || panics != want.panics {
			t.Errorf("%s: Pure is %v and CanPanic %v, want %+v", e, pure, panics, want)
		}
	}
}

func TestMayChange(t *testing.T) {
	for _, c := range []struct {
		before, statement, value string
		want                     bool
	}{
		{"", "n++", "n", true},
		{"", "call()", "n", false},
		{"call = func() { n++ }", "call()", "n", true},
		{"ip = &n", "*ip = 1", "n", true},
		{"", "v.y = 1", "v.x", false},
		{"", "q.x = 1", "p.x", true},
		{"", "q.y = 1", "p.x", false},
		{"", "a.x = 1", "p.x", true},
		{"", "*ip = 1", "p.x", true},
		{"", "ps[0] = v", "p.x", true},
		{"", "t[0] = 1", "p.x", false},
		{"", "names[0] = ``", "p.tags[0]", true},
		{"", "p = q", "p.x", true},
		{"", "q.move()", "p.x", true},
		{"", "q.left()", "p.x", false},
		{"", "bump()", "global", true},
		{"", "bump()", "p.x", false},
		{"", "scratch()", "s[0]", false},
		{"", "again(1)", "s[0]", false},
		{"", "ping(t)", "s[0]", true},
		{"", "<-ch", "p.x", true},
		{"", "t[0] = 1", "len(s)", false},
		{"", "_ = append(t, 1)", "s[0]", true},
		{"own := make([]int, 1)", "own[0] = 1", "s[0]", false},
		{"own := make([]int, 1); s = own", "own[0] = 1", "s[0]", true},
		{"own := make([]int, 1); own = s", "own[0] = 1", "s[0]", true},
		{"", "copy(pair(t))", "s[0]", true},
		{"", "delete(m2, 1)", "len(m)", true},
		{"", "m2[1] = 1", "s[0]", false},
	} {
		x, body := load(t, c.before+"\n"+c.statement+"\n_ = "+c.value)
		last, _ := body.LastChild()
		statement, _ := last.PrevSibling()
		if got := x.MayChange(statement.Node(), lastValue(body)); got != c.want {
			t.Errorf("after %q, MayChange(%s, %s) is %v", c.before, c.statement, c.value, got)
		}
	}
}

func TestUnshared(t *testing.T) {
	for loop, want := range map[string]bool{
		"for { own := make([]int, 1); own[0]++; s = own }":   true,
		"own := make([]int, 1); for { own[0]++; s = own }":   false,
		"for own := make([]int, 1); ; { own[0]++; s = own }": false,
	} {
		x, body := load(t, loop)
		for c := range body.Preorder((*ast.IncDecStmt)(nil)) {
			if got := x.Unshared(c.Node().(*ast.IncDecStmt).X.(*ast.IndexExpr).X, c.Node()); got != want {
				t.Errorf("%s: Unshared is %v", loop, got)
			}
		}
	}
}

func TestCanMove(t *testing.T) {
	for _, c := range []struct {
		before, statement, value string
		want                     bool
	}{
		{"", "call()", "len(s)", true},
		{"", "bump()", "len(m)", true},
		{"", "call()", "len(m)", false},
		{"", "<-ch", "len(m)", false},
		{"", "e.(interface{ Wait() }).Wait()", "len(m)", false},
		{"own := map[int]int{}", "call()", "len(own)", true},
		{"own := map[int]int{}; go func() { own[1] = 1 }()", "call()", "len(own)", false},
		{"", "if n > 0 { return }", "len(m)", false},
		{"", "if n > 0 { return }", "len(s)", true},
		{"", "n++", "len(p.tags[0])", false},
		{"", "later := s", "len(later)", false},
	} {
		x, body := load(t, c.before+"\n"+c.statement+"\n_ = "+c.value)
		last, _ := body.LastChild()
		statement, _ := last.PrevSibling()
		if got := x.CanMove(lastValue(body), statement.Node()); got != c.want {
			t.Errorf("after %q, CanMove(%s, %s) is %v", c.before, c.value, c.statement, got)
		}
	}
}

func TestCanJoin(t *testing.T) {
	for operands, want := range map[string]bool{
		"n, len(s), v.sum()":             true,
		"p.left(), q.left()":             true,
		"global, count()":                false,
		"s[0], v.sum()":                  false,
		"string(refill()), v.sum()":      true,
		"string(refill()), refill()":     false,
		"string(refill()) + ``, count()": true,
	} {
		x, body := load(t, "_ = []any{"+operands+"}")
		if got := x.CanJoin(lastValue(body).(*ast.CompositeLit).Elts...); got != want {
			t.Errorf("CanJoin(%s) is %v", operands, got)
		}
	}
}

func TestCanRepeat(t *testing.T) {
	for e, want := range map[string]bool{
		"p.tags[n]": true, "len(s) + int(u)": true, "&point{}": false, "make([]int, 1)": false, "names[0] + names[1]": false, "v.sum()": false, "m[n]": false,
	} {
		if x, body := load(t, "_ = "+e); x.CanRepeat(lastValue(body)) != want {
			t.Errorf("CanRepeat(%s) is %v", e, !want)
		}
	}
}

func TestCanShare(t *testing.T) {
	for statement, want := range map[string]bool{
		"names[1] = share(names[0])":                         false,
		"names[1] = share(names[0] + names[1])":              false,
		"names[1] = share(names[0] + `!`)":                   true,
		"own := string(refill()); names[1] = share(own[1:])": true,
		"names[1] = share(names[0]) + names[1]":              false,
		"names[1] = share(names[0]) + `!`":                   true,
		"_ = share(names[0]) == `a`":                         true,
		"_ = share(names[0]) == string(refill())":            false,
		"_ = map[string]int{}[share(names[0])]":              true,
		"map[string]int{}[share(names[0])]++":                false,
		"_ = append(names, share(names[0]))":                 false,
		"_ = append(refill(), share(names[0])...)":           true,
	} {
		x, body := load(t, statement)
		call := x.UsesIn(x.pkg.Scope().Lookup("share"), body.Node())[0].Ident.Parent()
		if got := x.CanShare(call, call.Node().(*ast.CallExpr).Args[0]); got != want {
			t.Errorf("%s: CanShare is %v", statement, got)
		}
	}
}
