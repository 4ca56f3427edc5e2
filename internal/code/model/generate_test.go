package model_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of TestGeneratedFunctions")
	generated = flag.Int("functions", 300, "how many functions TestGeneratedFunctions writes")
)

// TestGeneratedFunctions compares the model with the compiler on random mixtures of the things
// that move pointers, within a package and across two.
func TestGeneratedFunctions(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	dep := "package dep\n" + prelude + g.functions(*generated/2)
	g.imported, g.declared = g.declared, 0
	dir := module(t, map[string]string{
		"dep/dep.go": dep,
		"m.go":       "package m\n\nimport . \"example.com/m/dep\"\n\nvar _ Node\n" + g.functions(*generated/2),
	})
	c := compare(t, dir, "./...")
	c.require(t, "inlining", *generated/2, 0.99)
	c.require(t, "variable", *generated, 0.99)
}

const prelude = `
type Node struct {
	P    *int
	Next *Node
}

func (n *Node) Get() *int  { return n.P }
func (n *Node) Set(p *int) { n.P = p }

type Getter interface{ Get() *int }

type Fixed struct{ P, Q *int }

func (f Fixed) Get() *int { return f.Q }

func NewGetter(p *int) Getter { return &Node{P: p} }

func Apply(f func(*int) *int, p *int) *int { return f(p) }

func Pointers(p *int) func(func(*int) bool) {
	return func(yield func(*int) bool) { yield(p) }
}

var (
	Kept  *int
	Any   any
	Hook  func(*int) *int
	Flag  bool
	Total int
)
`

// A generator writes functions of the form func(p, q *int, n *Node) *int.
type generator struct {
	*rand.Rand
	text               strings.Builder
	imported, declared int      // how many functions there are to call
	pointers           []string // expressions of type *int in scope
	names, depth       int
}

func (g *generator) functions(count int) string {
	g.text.Reset()
	for ; g.declared < count; g.declared++ {
		if g.IntN(4) == 0 {
			g.line("//go:noinline")
		}
		g.line("func %s(p, q *int, n *Node) *int {", g.name(g.imported+g.declared))
		g.pointers = []string{"p", "q", "n.P"}
		g.block(1+g.IntN(6), true)
	}
	return g.text.String()
}

func (g *generator) name(i int) string { return fmt.Sprint("F", i) }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) fresh(prefix string) string { g.names++; return fmt.Sprint(prefix, g.names) }

// pointer prefers what was declared last.
func (g *generator) pointer() string {
	return g.pointers[max(g.IntN(len(g.pointers)), g.IntN(len(g.pointers)))]
}

func (g *generator) block(statements int, returns bool) {
	outer := len(g.pointers)
	g.depth++
	for range statements {
		v := g.fresh("v")
		g.line("%s := Total", v)
		g.line("Total += %s", v)
		g.pointers = append(g.pointers, "&"+v)
		g.statement()
	}
	if returns {
		g.line("return %s", g.pointer())
	}
	g.line("}")
	g.depth--
	g.pointers = g.pointers[:outer]
}

func (g *generator) statement() {
	a, b, x := g.pointer(), g.pointer(), g.fresh("x")
	define := func(format string, args ...any) {
		g.line("%s := %s", x, fmt.Sprintf(format, args...))
		g.line("Total += *%s", x)
		g.pointers = append(g.pointers, x)
	}
	choices := 20
	if g.depth > 2 {
		choices = 15
	}
	switch g.IntN(choices) {
	case 0:
		g.line([]string{"Kept = %s", "Any = %s", "n.Set(%s)", "Hook(%s)", "defer Apply(nil, %s)"}[g.IntN(5)], a)
	case 1, 2:
		if target := g.pointer(); !strings.HasPrefix(target, "&") {
			g.line("%s = %s", target, a)
		}
	case 3:
		define("(&Node{P: %s, Next: n}).Get()", a)
	case 4:
		define("NewGetter(%s).Get()", a)
	case 5:
		define("Getter(Fixed{%s, %s}).Get()", a, b)
	case 6:
		define("[]*int{%s, %s}[Total]", a, b)
	case 7:
		define("any(%s).(*int)", a)
	case 8:
		define("Apply(func(r *int) *int { return r }, %s)", a)
	case 9:
		define("Node{Next: &Node{P: %s}}.Next.P", a)
	case 10, 11, 12, 13, 14:
		// Mostly an earlier function, sometimes this one.
		define("%s(%s, %s, &Node{P: %s})", g.name(g.IntN(g.imported+g.declared+1)), a, b, g.pointer())
	case 15, 16:
		g.line("for Flag {")
		g.block(1+g.IntN(3), false)
	case 17:
		g.line("if Flag {")
		g.block(1+g.IntN(2), g.IntN(2) == 0)
	case 18:
		g.line("for %s := range Pointers(%s) {", x, a)
		g.line("Total += *%s", x)
		g.block(1+g.IntN(2), false)
	case 19:
		f := g.fresh("f")
		g.line("%s := func(p *int) *int {", f)
		g.block(1+g.IntN(2), true)
		if g.IntN(3) == 0 {
			g.line("Hook = %s", f)
		} else {
			define("%s(%s)", f, a)
		}
	}
}
