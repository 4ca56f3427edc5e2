package noalloc

import (
	"fmt"
	"io"
	"strconv"
	"sync"

	"example.com/lib"
)

var (
	mu   sync.Mutex
	sink any
	kept *int
)

//perflint:noalloc
func Clean(xs []int, m map[string]int, key []byte) (int, error) {
	if len(xs) == 0 {
		return 0, fmt.Errorf("no values in %d bytes", len(key))
	}
	mu.Lock()
	defer mu.Unlock()
	scratch := make([]int, 8)
	copy(scratch, xs)
	double := func(n int) int { return 2 * n }
	return double(lib.Sum(scratch)) + m[string(key)] + *local(), nil
}

func local() *int { n := 1; return &n }

//perflint:noalloc
func Own(n int, s string) []byte { // want `^Own is marked noalloc, but allocates the variable n because it is stored in the package variable kept \(noalloc/allocates\)$`
	kept = &n
	sink = s         // want `allocates a box for s`
	return []byte(s) // want `allocates \[\]byte\(s\)`
}

//perflint:noalloc
func Chain(n int) int {
	helper(n)               // want `allocates a box for n in helper` `allocates new\(int\) in helper -> inner`
	return len(lib.Grow(n)) // want `allocates make\(\[\]byte, n\) in lib.Grow -> lib.grow`
}

//go:noinline
func helper(n int) {
	sink = n
	inner()
}

//go:noinline
func inner() { kept = new(int) }

//perflint:noalloc
func Unknown(w io.Writer, f func(), buf []byte, m map[int]int) []byte {
	w.Write(buf)                         // want `^cannot prove that Unknown does not allocate because it calls io.Writer.Write, whose code is unknown \(noalloc/unproven\)$`
	f()                                  // want `it calls f,`
	m[0] = 1                             // want `it may allocate room in the map m`
	return strconv.AppendInt(buf, 1, 10) // want `it may allocate .* in strconv.AppendInt`
}

//perflint:noalloc
func Recursive(n int) int {
	if n < 2 {
		return n
	}
	return Recursive(n-1) + Recursive(n-2)
}

func Unmarked() *int { return new(int) }
