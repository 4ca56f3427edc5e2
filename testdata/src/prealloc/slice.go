package prealloc

import (
	"reflect"
	"sort"
	"strconv"
	"strings"
	"sync"
)

type list struct {
	name  string
	items []int
}

func empty(xs []int) []int {
	out := []int{}
	for _, x := range xs {
		out = append(out, x) // want `append may reallocate out on every iteration because it starts with no room for a known number of elements; create it with make\(\[\]int, 0, len\(xs\)\) \(prealloc/slice\)`
	}
	return out
}

func nilSeen(xs []int) []int {
	var out []int
	for _, x := range xs {
		out = append(out, x) // want `first do if len\(xs\) > 0 \{ out = make\(\[\]int, 0, len\(xs\)\) \}`
	}
	return out
}

func nilUnseen(m map[string]int) string {
	var keys []string
	for k := range m {
		keys = append(keys, k) // want `make\(\[\]string, 0, len\(m\)\)`
	}
	sort.Strings(keys)
	return strings.Join(keys, ",")
}

func named(xs []int) (out []int) {
	for _, x := range xs {
		out = append(out, x, -x) // want `2\*len\(xs\)`
	}
	return
}

func everyBranch(xs []int) []int {
	out := make([]int, 0)
	for _, x := range xs {
		if x == 0 {
			out = append(out, 0) // want `len\(xs\)`
			continue
		}
		switch {
		case x < 0:
			out = append(out, -1)
		default:
			out = append(out, 1)
		}
	}
	return out
}

func failing(words []string) ([]int, error) {
	var out []int
	for _, w := range words {
		n, err := strconv.Atoi(w)
		if err != nil {
			return nil, err
		}
		out = append(out, n) // want `first do if len\(words\) > 0 \{ out = make\(\[\]int, 0, min\(len\(words\), 512\)`
	}
	return out, nil
}

func several(as, bs []int) []int {
	var out []int
	out = append(out, 0)
	for _, a := range as {
		out = append(out, a) // want `len\(as\)\+len\(bs\)\+1`
	}
	out = append(out, bs...)
	return out
}

func joined(a, b []byte) []byte {
	key := []byte{}
	key = append(key, a...) // want `len\(a\)\+len\(b\).*unless it often has hundreds of kilobytes`
	key = append(key, b...)
	return key
}

func product(as, bs []int) []int {
	out := []int{}
	for _, a := range as {
		for _, b := range bs {
			out = append(out, a*b) // want `len\(as\)\*len\(bs\)`
		}
	}
	return out
}

func withHeader(xs []string) []string {
	out := []string{"header"}
	for _, x := range xs {
		out = append(out, x) // want `slices.Grow`
	}
	return out
}

func operandIsCall(s string) []string {
	out := []string{}
	for _, field := range strings.Fields(s) {
		out = append(out, field+"!") // want `len\(fields\)`
	}
	return out
}

func guardedPointer(l *list) []int {
	out := []int{}
	if l == nil {
		return out
	}
	for _, x := range l.items {
		out = append(out, x) // want `first do if len\(l\.items\) > 0 \{ out = make\(\[\]int, 0, len\(l\.items\)\) \}`
	}
	return out
}

func declaredLater(s string) []int {
	out := []int{}

	words := strings.Split(s, ",")
	for _, w := range words {
		out = append(out, len(w)) // want `len\(words\)`
	}
	return out
}

type closedList struct {
	name  string
	items []int
}

func fieldOfNew(xs []int) *closedList {
	l := &closedList{name: "new"}
	for _, x := range xs {
		l.items = append(l.items, x) // want `first do if len\(xs\) > 0 \{ l\.items = make\(\[\]int, 0, len\(xs\)\) \}`
	}
	return l
}

func counts(n int, small uint8, wide int64, lo, hi int, xs []int) (a, b, c, d, e, f, g, h []int) {
	for i := 1; i <= n; i++ {
		a = append(a, i) // want `first do if n > 0 \{ a = make\(\[\]int, 0, n\) \}`
	}
	for i := range small {
		b = append(b, int(i), 0) // want `2\*int\(small\)`
	}
	for i := range wide {
		c = append(c, int(i)) // want `first do if wide > 0 \{ c = make\(\[\]int, 0, int\(wide\)\) \}`
	}
	for i := lo; i < hi; i++ {
		d = append(d, i) // want `if hi > lo`
	}
	for i := 1; i < len(xs); i++ {
		e = append(e, xs[i]) // want `first do if len\(xs\) > 1 \{ e = make\(\[\]int, 0, len\(xs\)-1\) \}`
	}
	for i := len(xs) - 1; i >= 0; i-- {
		f = append(f, xs[i]) // want `first do if len\(xs\) > 0 \{ f = make\(\[\]int, 0, len\(xs\)\) \}`
	}
	for i := 0; i < len(xs); i += 2 {
		g = append(g, xs[i]) // want `\(len\(xs\)\+1\)/2`
	}
	for i := 2; i < n; i++ {
		h = append(h, i) // want `if n > 2`
	}
	return
}

func maxShadowed(max int) []int {
	out := []int{}
	for i := range max {
		out = append(out, i) // want `if max > 0`
	}
	return out
}

func slicesShadowed(slices [][]int) []int {
	var out []int
	for _, s := range slices {
		out = append(out, len(s)) // want `if len\(slices\) > 0`
	}
	return out
}

func countDown(n int) []int {
	out := []int{}
	for i := n - 1; i >= 0; i-- {
		out = append(out, i) // want `max\(n, 0\)`
	}
	return out
}

func boundInInit(xs []int) []int {
	out := []int{}
	for i, n := 0, len(xs); i < n; i++ {
		out = append(out, xs[i]) // want `make\(\[\]int, 0, len\(xs\)\)`
	}
	return out
}

func readsItself(n int) []int {
	fib := []int{0, 1}
	for i := 2; i < n; i++ {
		fib = append(fib, fib[i-1]+fib[i-2]) // want `first do if n > 2 \{ fib = slices\.Grow\(fib, n-2\) \}, unless the loop often stops early`
	}
	return fib
}

func constant() []int {
	var out []int
	for i := range 100 {
		out = append(out, i) // want `make\(\[\]int, 0, 100\)`
	}
	return out
}

func generic[S ~[]E, E any](s S) S {
	out := S{}
	for _, e := range s {
		out = append(out, e) // want `make\(S, 0, len\(s\)\)`
	}
	return out
}

func partialResult(words []string) ([]int, error) {
	var out []int
	for _, w := range words {
		n, err := strconv.Atoi(w)
		if err != nil {
			return out, err
		}
		out = append(out, n) // want `prealloc/slice`
	}
	return out, nil
}

func recovered(xs []int) (out []int) {
	defer func() { recover() }()
	for _, x := range xs {
		out = append(out, 1/x) // want `prealloc/slice`
	}
	return out
}

func claimedCount(n int, data []byte) []int {
	out := []int{}
	for i := range n {
		out = append(out, int(data[i])) // want `prealloc/slice`
	}
	return out
}

func boundByMethod(v reflect.Value) []string {
	out := []string{}
	for i := 0; i < v.Len(); i++ {
		out = append(out, v.Index(i).String()) // want `v.Len\(\)`
	}
	return out
}

func lenShadowed(xs []int, len int) []int {
	out := []int{}
	for _, x := range xs {
		out = append(out, x+len) // want `prealloc/slice`
	}
	return out
}

func rejectsEarly(code []byte) ([][16]int64, error) {
	out := [][16]int64{}
	for _, op := range code {
		if op > 10 {
			return nil, strconv.ErrRange
		}
		out = append(out, [16]int64{int64(op)}) // want `min\(len\(code\), 32\)`
	}
	return out, nil
}

func expands(code []byte, decode func(byte) [16]int64) [][16]int64 {
	out := [][16]int64{}
	for _, op := range code {
		out = append(out, decode(op)) // want `min\(len\(code\), 32\)`
	}
	return out
}

func locked(mu sync.Locker, m map[int]bool) []int {
	out := []int{}
	mu.Lock()
	defer mu.Unlock()
	for id := range m {
		out = append(out, id) // want `len\(m\)`
	}
	return out
}

func outgrows(xs []int, more bool) (a, b []int) {
	for i, x := range xs {
		if i > 0 {
			a = append(a, 0) // want `more than that`
		}
		a = append(a, x)
	}
	for _, x := range xs {
		b = append(b, x) // want `more than that`
	}
	if more {
		b = append(b, 0)
	}
	return a, b
}

func runes(text string) []rune {
	out := []rune{}
	for _, r := range text {
		out = append(out, r) // want `ASCII`
	}
	return out
}
