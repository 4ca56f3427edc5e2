package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// extremes write code of a given size, in which exactly that many variables are on the heap.
var extremes = []struct {
	name  string
	size  int
	write func(n int) string
}{
	{"ChainedPointers", 10_000, func(n int) string {
		return "func F() {\nv0 := Node{}\n" + repeat(n-1, func(i int) string { return fmt.Sprintf("v%d := Node{&v%d}\n", i+1, i) }) +
			fmt.Sprintf("Kept = &v%d\n}\n", n-1)
	}},
	{"MutualRecursion", 1_000, func(n int) string {
		return repeat(n, func(i int) string {
			return fmt.Sprintf("func F%d(p *Node) *Node {\nif p == nil {\nreturn p\n}\nv := Node{p}\nF%d(p)\nreturn F%d(&v)\n}\n", i, (7*i+3)%n, (i+1)%n)
		})
	}},
	{"NestedClosures", 300, func(n int) string {
		return "func F() {\n" + repeat(n, func(i int) string { return fmt.Sprintf("v%d := 0\nHook(func() {\nv%[1]d++\n", i) }) +
			strings.Repeat("})\n", n) + "}\n"
	}},
}

func repeat(n int, text func(int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(text(i))
	}
	return b.String()
}

func extreme(t testing.TB, code string) string {
	return module(t, map[string]string{"m.go": "package m\ntype Node struct{ next *Node }\nvar Kept *Node\nvar Hook func(func())\n" + code})
}

func TestExtremes(t *testing.T) {
	for _, e := range extremes {
		t.Run(e.name, func(t *testing.T) {
			moved := 0
			for _, f := range analyze(t, extreme(t, e.write(e.size)), ".")[0].Functions() {
				for site := range f.Allocations(flow.Variable) {
					if moved++; f.Explain(site.Cell).Move == flow.Assigned {
						t.Fatalf("the trace of %s stops short", site.Source.Var.Name())
					}
				}
			}
			if moved != e.size {
				t.Errorf("%d variables are on the heap, want %d", moved, e.size)
			}
		})
	}
}

// TestWorkLimit gives each of many literals a result that leads to the same long chain of pointers.
func TestWorkLimit(t *testing.T) {
	const chain, literals = 10_000, flow.WorkLimit / 10_000
	code := "func F(call func(*Node)) {\nv := Node{}\np0 := &v\n" +
		repeat(chain, func(i int) string { return fmt.Sprintf("p%d := p%d\n", i+1, i) }) +
		repeat(literals, func(int) string { return fmt.Sprintf("_ = func() *Node { return p%d }\n", chain) }) + "}\n"
	f := analyze(t, extreme(t, code), ".")[0].Functions()[0]
	for _, site := range f.Graph.OwnSites() {
		if site.Kind == flow.Variable && f.Graph.Escapes(site.Cell) != model.Unknown || !f.Graph.Exhausted() {
			t.Fatal("the model claims to know the answer")
		}
	}
}

// BenchmarkExtremes shows how time and memory grow with size.
func BenchmarkExtremes(b *testing.B) {
	for _, e := range extremes {
		for _, size := range []int{e.size / 10, e.size} {
			b.Run(fmt.Sprint(e.name, "/", size), func(b *testing.B) {
				dir := extreme(b, e.write(size))
				b.ReportAllocs()
				for b.Loop() {
					analyze(b, dir, ".")
				}
			})
		}
	}
}
