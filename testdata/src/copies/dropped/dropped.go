// Package dropped is checked for a compiler that loads fields from the element itself.
package dropped

type record struct {
	a, b int
	pad  [64]int
}

//go:noinline
func use(n int) int { return n }

func fieldsFirst(rs []record) (n int) {
	for _, r := range rs {
		n += use(r.a + r.pad[3])
	}
	first := rs[0]
	return n + first.a + inlined(rs[1])
}

func inlined(r record) int { return r.b }

func kept(rs []record) (n int) {
	for _, r := range rs { // want `copies/range`
		n += r.pad[n]
	}
	for _, r := range rs { // want `copies/range`
		n += use(n)
		n += r.a
	}
	return n
}
