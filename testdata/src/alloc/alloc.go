package alloc

import (
	"errors"
	"io"
	"net"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lib"
)

type node struct {
	next *node
	key  [5]int
}

var (
	kept *int
	sink any
	hook func() int
)

func Objects(n int) (*node, []int32, map[int]bool, chan int) {
	local := &node{}
	local.key[0] = n
	first := &node{key: local.key}          // want `^&node{...} \(node, 48 B\) is allocated on every call because it is returned \(alloc/site\)$`
	list := make([]int32, 4)                // want `\(\[\]int32, 16 B\) is allocated`
	set := map[int]bool{}                   // want `\(map\[int\]bool\) is allocated`
	return first, list, set, make(chan int) // want `\(chan int\) is allocated`
}

func Abstractions(n int, s string) {
	v := n // want `the variable v \(int, 8 B\) is allocated on every call because it is stored in the package variable kept`
	kept = &v
	sink = n                            // want `a box for n \(int, 8 B\) may be allocated .* \(unless the value is in 0..255\)`
	hook = func() int { return len(s) } // want `a closure \(func\(\) int, 24 B\) is allocated`
}

func Growth(list []int, set map[string]int, s string, b []byte) int {
	list = append(list, 1) // want `room to append to list \(\[\]int\) may be allocated because the slice may be full`
	set[s+"."]++           // want `room in the map set` `s \+ "." \(string\) is allocated`
	text := string(b)      // want `may be over the 32 bytes`
	return len(list) + len(text) + lib.Sum(nil) + set[string(b)] + int([]byte(s)[0])
}

func Moved(n int) []int {
	var list []int
	for i := range n {
		list = append(list, i) // want `room to append to list`
	}
	return list // want `a copy of list \(\[\]int\) may be allocated`
}

func Statements(n int, done chan int) {
	go send(done, n) // want `a goroutine is allocated` `the closure of a go or defer statement is allocated`
	for i := range n {
		defer send(done, i) // want `the record of a deferred call may be allocated` `the closure of a go or defer statement is allocated`
	}
}

func send(c chan int, n int) { c <- n }

func Generic[T ~string | ~[]byte](v T) string {
	return string(v) // want `may be allocated .* \(for some type arguments\)`
}

func Calls(n int, s string, b *strings.Builder) {
	lib.Grow(n)          // want `^lib.Grow allocates make\(\[\]byte, n\) in lib.grow on every call \(alloc/call\)$`
	b.WriteString(s)     // want `strings.Builder.WriteString may allocate room to append to b.buf`
	net.SplitHostPort(s) // want `net.SplitHostPort may allocate .* because it may fail`
	reflect.New(nil)     // want `reflect.New allocates memory from the runtime in reflect.unsafe_New`
	sink = errors.New(s) // want `errors.New allocates &errorString{...} on every call because it is stored in the package variable sink`
	_ = errors.New(s).Error()
	_ = strconv.IsPrint(rune(n))
}

func Unknown(w io.Writer, f func(n int), list []string) {
	w.Write(nil)  // want `^io.Writer.Write may allocate because it is called through an interface \(alloc/unknown\)$`
	f(1)          // want `f may allocate because the compiler does not know which function it is`
	time.Sleep(1) // want `time.Sleep may allocate because it has no Go source`
	slices.BinarySearchFunc(list, "", strings.Compare)
	slices.BinarySearchFunc(list, "", func(a, b string) int { return len(a) - len(b) })
	slices.BinarySearchFunc(list, "", compare) // want `slices.BinarySearchFunc may allocate new\(int\) in compare`
}

func compare(a, b string) int {
	kept = new(int) // want `new\(int\) \(int, 8 B\) is allocated`
	return 0
}

//go:noinline
func run(f func() int) int { return f() } // want `f may allocate`

func fresh(p *int) **int { return &p } // want `the variable p`

// Inlined allocates only in the copy that a caller makes of its literal.
func Inlined(p *int) int {
	return run(func() int { return **fresh(p) }) // want `fresh allocates the variable p .*because where Inlined is inlined, the calls in its func literal are not`
}

func Caller(p *int) int { return Inlined(p) } // want `Inlined may allocate the variable p in fresh`
