package lib

import (
	"fmt"
	"iter"
	"strings"
)

var (
	Sink any
	Text string
	keep func()
)

type Box[T any] struct{ v *[4]T }

//go:noinline
func (b *Box[T]) Fill() {
	b.v = new([4]T) // escape/literal 2
}

func inlined() *[4]int {
	return new([4]int) // escape/literal 3
}

//go:noinline
func opaque() {
	Sink = new([4]int) // escape/literal 2
}

//go:noinline
func deep() { opaque() }

// Maker is inlined, so its literal is named after a function of another package.
func Maker(n int) func() {
	return func() {
		Sink = &[4]int{n} // escape/literal 1
	}
}

var global = func() {
	Sink = new([4]int) // escape/literal 1
}

var late func()

func init() {
	late = func() {
		Sink = [2]any{new([4]int), new([4]int)} // escape/literal 3
	}
}

var first, second = orphans()

// orphans has no samples of its own to tell where it stood.
//
//go:noinline
func orphans() (func(), func()) {
	idle := func() {
		Sink = nil // escape/literal 0
	}
	return idle, func() {
		Sink = new([4]int) // escape/literal 1
	}
}

var seq iter.Seq[int] = func(yield func(int) bool) { yield(1) }

type loud struct{}

func (loud) String() string {
	Sink = new([4]int) // escape/literal 1
	return "longer than a tiny allocation"
}

func Run(i int) {
	new(Box[int]).Fill()
	new(Box[map[string][]int]).Fill()
	Sink = inlined() // escape/closure 1 inlined()
	Sink = inlined() // escape/closure 0 another()
	Sink = inlined() // boxing/store 0 inlined()
	opaque()         // escape/call 1 opaque()
	deep()           // escape/literal 0 deep()
	global()
	late()
	first()
	second()
	for range seq {
		Sink = new([4]int) // escape/literal 1
	}
	Text = fmt.Sprintf("%s", loud{})    // format/sprintf 1 fmt.Sprintf
	Text = strings.Repeat("ab", 20)     // format/sprintf 0 fmt.Sprintf
	Text = strings.Repeat("ab", 20)     // calls/any 1 strings.Repeat
	Sink = new([4]int)                  // copies/assign 0
	Sink = make([]byte, 500)            // boxing/store 1
	keep = func() { Sink = &[4]int{i} } // escape/closure 1
	keep()
}
