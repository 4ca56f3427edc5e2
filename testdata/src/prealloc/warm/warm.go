// Package warm has loops that nothing is known to repeat.
package warm

import "flag"

func Doubled(xs []int) []int {
	out := []int{}
	for _, x := range xs {
		out = append(out, 2*x) // want `prealloc/slice`
	}
	return out
}

func Busy(flags []flag.Getter) []any {
	out := []any{}
	for _, f := range flags {
		out = append(out, f.Get(), f.String())
	}
	return out
}

type Walker struct{ seen map[string]bool }

func NewWalker(skip []string) *Walker {
	seen := map[string]bool{}
	for _, name := range skip {
		seen[name] = true
	}
	return &Walker{seen: seen}
}

func Decode(n int, data []byte) []int {
	out := []int{}
	for i := range n {
		out = append(out, int(data[i]))
	}
	return out
}
