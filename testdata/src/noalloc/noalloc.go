package noalloc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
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

//perflint:noalloc
func Text[T ~string | ~[]byte](v T) string { return string(v) } // want `it may allocate string\(v\)`

//perflint:noalloc
func Sum[T cmp.Ordered](a, b T) T { return a + b } // want `it may allocate a \+ b`

//perflint:noalloc
func Equal[T ~string | ~[]byte](v T, s string) bool { return string(v) == s }

type Code int

//perflint:noalloc
func (c Code) Error() string { return "code " + string(rune(c)) } // want `allocates "code "`

func unless(ok bool, err error) error {
	if ok {
		return nil
	}
	return err
}

//perflint:noalloc
func MakesUnusedError(ok bool) error { return unless(ok, errors.New("no")) } // want `allocates &errorString`

//perflint:noalloc
func DropsError(address string) string {
	host, _, _ := net.SplitHostPort(address) // want `it may allocate .* in net.SplitHostPort`
	return host
}

//perflint:noalloc
func ReturnsError(address string) (string, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return "", err
	}
	return host, nil
}

//perflint:noalloc
func DropsErrorOfMarked(address string) string {
	host, _ := ReturnsError(address) // want `in ReturnsError -> net.SplitHostPort`
	return host
}

//perflint:noalloc
func HandlesError(err error, n int) {
	if err != nil {
		sink = n // want `allocates a box for n`
	}
}

var once sync.Once

//perflint:noalloc
func FirstCall() {
	once.Do(func() { kept = new(int) }) // want `allocates new\(int\)`
}

//perflint:noalloc
func Callbacks(list []string, less func(a, b string) int) {
	slices.SortFunc(list, strings.Compare)
	slices.SortFunc(list, func(a, b string) int { return len(a) - len(b) })
	slices.SortFunc(list, less) // want `it calls a func value in slices.SortFunc`
}

//perflint:noalloc
func TwoLevels(s string) (n int) {
	for a := range strings.SplitSeq(s, ";") {
		for b := range strings.SplitSeq(a, ",") {
			n += len(b)
		}
	}
	return n
}

// The compiler takes the nested calls of one iterator for recursion, and stops inlining.
//
//perflint:noalloc
func ThreeLevels(s string) (n int) { // want `allocates the variable n`
	for a := range strings.SplitSeq(s, ";") {
		for b := range strings.SplitSeq(a, ",") {
			for c := range strings.SplitSeq(b, " ") { // want `allocates the closure of a range-over-func loop` `in strings.SplitSeq` `cannot prove`
				n += len(c)
			}
		}
	}
	return n
}

//perflint:noalloc
func Assembly() { external() } // want `it calls .*external.*, whose code is unknown`

func external()

//perflint:noalloc
func DefersInIterator(list []int) error {
	for n := range slices.Values(list) { // want `allocates the record of a deferred call`
		if n < 0 {
			defer inner()
			return errors.New("negative")
		}
	}
	return nil
}
