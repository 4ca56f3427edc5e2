//go:build go1.27

package model_test

import "testing"

// TestGo127 covers what came with Go 1.27: generic methods, promoted fields as keys of a literal,
// and known callees for a variable that is assigned a literal.
func TestGo127(t *testing.T) {
	dir := module(t, map[string]string{"go.mod": "module example.com/m\n\ngo 1.27\n", "m.go": `package m

type inner struct{ p, q *int }
type outer struct{ inner }

type Cell[K any] struct{ kept any }

//go:noinline
func (c *Cell[K]) Keep[T any](p *T) { c.kept = p }

//go:noinline
func (c *Cell[K]) Read[T any](p *T) T { return *p }

var Kept outer

func Promoted(n int) {
	a := n
	b := n
	Kept = outer{p: &a, q: nil}
	_ = outer{p: &b, q: &b}
}

func Methods(c *Cell[string], n int) int {
	kept := n
	read := n
	c.Keep(&kept)
	return c.Read[int](&read)
}

func Recursive(n int) int {
	v := n
	var down func(*int, int) int
	down = func(p *int, depth int) int {
		if depth == 0 {
			return *p
		}
		return down(p, depth-1)
	}
	return down(&v, 3)
}
`})
	compare(t, dir, ".").require(t, "variable", 5, 1)
}
