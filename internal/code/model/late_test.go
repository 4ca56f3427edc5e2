package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// TestLateOptimizations covers what is decided after escape analysis. A function has an indirect call
// or a box that allocates if, and only if, its name starts with Pays.
func TestLateOptimizations(t *testing.T) {
	dir := module(t, map[string]string{"m.go": `package m

type I interface{ M() int }
type A struct{ n int }
type B struct{ n int }
type G[T any] struct{ n int }

func (a *A) M() int    { return a.n }
func (b *B) M() int    { return b.n }
func (g *G[T]) M() int { return g.n }
func New[T any]() I    { return &G[T]{} }
func write() error     { return nil }
func enabled() bool    { return false }

var Sink any

func Constructor(n int) (s int) { x := New[int](); for range n { s += x.M() }; return }
func Last(n int) (s int)        { var x I = &A{}; s = x.M(); x = &B{}; for range n { s += x.M() }; return }
func Later(n int, x I) (s int)  { x = &B{}; for range n { s += x.M() }; x = &A{}; Sink = x; return }
func PaysInLoop(n int) (s int)  { var x I = &A{}; for range n { s += x.M(); x = &B{} }; return }
func PaysInOuter(n int) (s int) { var x I = &A{}; for range n { for range n { s += x.M() }; x = &B{} }; return }

func NeverFails(x I, s string) { if err := write(); err != nil { x.M(); Sink = s } }
func Disabled(x I, n int)      { if n > 0 && enabled() { x.M() } }
func Fits(x I, n int64)        { if int64(uint64(n)) != n { x.M() } }
func PaysToNarrow(x I, n int)  { if int(int8(n)) != n { x.M() } }

func Remainder(n int)       { Sink = n % 64 }
func Masked(n int)          { k := n & 63; Sink = k }
func Counter()              { for i := 0; i < 100; i++ { Sink = i } }
func PaysForCounter()       { for i := range 1000 { Sink = i } }
func PaysForConversion()    { k := 1000; Sink = float64(k) }
`})
	o, s := compile(t, dir, "."), analyze(t, dir, ".")[0]
	for _, f := range s.Functions() {
		dispatches := slices.ContainsFunc(f.Graph.OwnCalls(), func(call flow.Call) bool { return f.Graph.Dispatches(&call) })
		if compiled := o.indirect[s.line(f.Syntax.Pos())]; dispatches != compiled {
			t.Errorf("%s: the model says %t of an indirect call, and the compiler %t", f.Object.Name(), dispatches, compiled)
		}
		boxes := len(slices.Collect(f.Allocations(flow.Box))) > 0
		if want := strings.HasPrefix(f.Object.Name(), "Pays"); (dispatches || boxes) != want {
			t.Errorf("%s: indirect call %t, box %t", model.QualifiedName(f.Object), dispatches, boxes)
		}
	}
}
