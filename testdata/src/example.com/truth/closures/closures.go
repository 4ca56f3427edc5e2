// Package closures holds loops that do or do not allocate a function value.
package closures

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"example.com/truth/dep"
)

type holder struct{ f func() int }

type counter struct{ n int }

func (c *counter) get() int { return c.n }

type runner interface{ run(func() int) int }

type direct struct{}

func (direct) run(f func() int) int { return f() }

var (
	total     int
	kept      func() int
	keptExpr  func(*counter) int
	shared           = &holder{}
	anyRunner runner = direct{}
	callHook         = call
	group     sync.WaitGroup
)

//go:noinline
func call(f func() int) int { return f() }

//go:noinline
func keep(f func() int) { kept = f }

//go:noinline
func StoredInGlobal(n int) {
	for i := range n {
		kept = func() int { return i } // truth: closure
	}
}

// NonCapturingStored uses a static function value, although it escapes.
//
//go:noinline
func NonCapturingStored(n int) {
	for range n {
		kept = func() int { return 1000 } // truth: no-closure
	}
}

// UsesGlobalAndConstant captures nothing: neither name is a local variable.
//
//go:noinline
func UsesGlobalAndConstant(n int) {
	const step = 1000
	for range n {
		dep.Keep(func() int { return total + step }) // truth: no-closure
	}
}

//go:noinline
func StoredInField(n int) {
	for i := range n {
		shared.f = func() int { return i } // truth: closure
	}
}

//go:noinline
func StoredInLocalStruct(n int) {
	for i := range n {
		h := holder{f: func() int { return i }} // truth: no-closure
		total += h.f()
	}
}

// StoredInMap allocates although the map itself stays on the stack.
//
//go:noinline
func StoredInMap(n int) {
	m := map[int]func() int{}
	for i := range n {
		m[0] = func() int { return i } // truth: closure
	}
	total += len(m)
}

//go:noinline
func SentOnChannel(n int) {
	ch := make(chan func() int, 1)
	for i := range n {
		ch <- func() int { return i } // truth: closure
		total += (<-ch)()
	}
}

//go:noinline
func AppendedToSlice(n int) {
	fs := make([]func() int, 0, n)
	for i := range n {
		fs = append(fs, func() int { return i }) // truth: closure
	}
	total += len(fs)
}

// OutlivesIteration never leaves the function, but f is declared outside the loop.
//
//go:noinline
func OutlivesIteration(n int) {
	f := func() int { return 0 }
	for i := range n {
		total += f()
		f = func() int { return i } // truth: closure
	}
}

//go:noinline
func CalledInPlace(n int) {
	for i := range n {
		total += func() int { return i * n }() // truth: no-closure
	}
}

//go:noinline
func PassedToLocalCaller(n int) {
	for i := range n {
		total += call(func() int { return i }) // truth: no-closure
	}
}

//go:noinline
func PassedToLocalKeeper(n int) {
	for i := range n {
		keep(func() int { return i }) // truth: closure
	}
}

//go:noinline
func PassedToDepCaller(n int) {
	for i := range n {
		total += dep.Call(func() int { return i }) // truth: no-closure
	}
}

//go:noinline
func PassedToDepKeeper(n int) {
	for i := range n {
		dep.Keep(func() int { return i }) // truth: closure
	}
}

// PassedToInterfaceMethod allocates although the only implementation retains nothing.
//
//go:noinline
func PassedToInterfaceMethod(n int) {
	for i := range n {
		total += anyRunner.run(func() int { return i }) // truth: closure
	}
}

//go:noinline
func PassedToFuncVariable(n int) {
	for i := range n {
		total += callHook(func() int { return i }) // truth: closure
	}
}

//go:noinline
func SortSearch(n int) {
	xs := []int{1, 10, 100, 1000}
	for i := range n {
		total += sort.Search(len(xs), func(j int) bool { return xs[j] >= i }) // truth: no-closure
	}
}

//go:noinline
func SlicesSortFunc(n int) {
	xs := []int{4, 2, 3, 1}
	for i := range n {
		slices.SortFunc(xs, func(a, b int) int { return (a ^ i) - (b ^ i) }) // truth: no-closure
	}
	total += xs[0]
}

//go:noinline
func OnceDo(n int) {
	var once sync.Once
	for i := range n {
		once.Do(func() { total += i }) // truth: no-closure
	}
}

// StringsMap changes no rune, so Map returns its input.
//
//go:noinline
func StringsMap(n int) {
	for i := range n {
		s := strings.Map(func(r rune) rune { return max(r, rune(i%32)) }, "text") // truth: no-closure
		total += len(s)
	}
}

//go:noinline
func GoCapturing(n int) {
	for i := range n {
		group.Add(1)
		go func() { total += i; group.Done() }() // truth: closure
		group.Wait()
	}
}

// GoNonCapturing reuses a dead goroutine and needs no closure.
//
//go:noinline
func GoNonCapturing(n int) {
	for range n {
		group.Add(1)
		go func() { total++; group.Done() }() // truth: no-closure
		group.Wait()
	}
}

//go:noinline
func DeferInLoop(n int) {
	for i := range n {
		defer func() { total += i }() // truth: closure
	}
}

// DeferInWrapper defers at the top level of the inner function, not in a loop.
//
//go:noinline
func DeferInWrapper(n int) {
	for i := range n {
		func() {
			defer func() { total += i }() // truth: no-closure
			total++
		}()
	}
}

//go:noinline
func InlinedConstructorCalled(n int) {
	for i := range n {
		f := dep.Adder(i) // truth: no-closure
		total += dep.Call(f)
	}
}

//go:noinline
func InlinedConstructorStored(n int) {
	for i := range n {
		kept = dep.Adder(i) // truth: closure
	}
}

// OpaqueConstructorCalled allocates inside the constructor.
//
//go:noinline
func OpaqueConstructorCalled(n int) {
	for i := range n {
		f := dep.OpaqueAdder(i) // truth: closure
		total += f()
	}
}

//go:noinline
func MethodValueStored(n int) {
	c := &counter{n}
	for range n {
		kept = c.get // truth: closure
	}
}

//go:noinline
func MethodValueCalled(n int) {
	c := &counter{n}
	for range n {
		total += dep.Call(c.get) // truth: no-closure
	}
}

//go:noinline
func MethodExpressionStored(n int) {
	for range n {
		keptExpr = (*counter).get // truth: no-closure
	}
}

//go:noinline
func RangeInlinedIterator(n int) {
	for i := range n {
		for v := range dep.Count(3) { // truth: no-closure
			total += v + i
		}
	}
}

// RangeOpaqueIterator passes its inner body to unknown code.
// Drags along 1: the hidden state variable of the inner loop.
//
//go:noinline
func RangeOpaqueIterator(n int) {
	for i := range n {
		for v := range dep.Three { // truth: closure
			total += v + i
		}
	}
}

//go:noinline
func GenericCaller(n int) {
	for i := range n {
		total = dep.Apply(total, func(v int) int { return v + i }) // truth: no-closure
	}
}

//go:noinline
func GenericKeeper(n int) {
	var c dep.Cell[func() int]
	for i := range n {
		c.Set(func() int { return i }) // truth: closure
		total += c.V()
	}
}

//go:noinline
func keepConstant[T any]() { kept = func() int { return 1000 } } // truth: closure

// NonCapturingInGeneric allocates in the callee: a literal in a generic
// function captures the hidden dictionary even if it never uses it.
//
//go:noinline
func NonCapturingInGeneric(n int) {
	for range n {
		keepConstant[int]()
	}
}

//go:noinline
func RecursiveLiteral(n int) {
	for i := range n {
		var down func(int) int
		down = func(d int) int { // truth: no-closure
			if d == 0 {
				return i
			}
			return down(d-1) + 1
		}
		total += down(3)
	}
}

//go:noinline
func ByReferenceCalled(n int) {
	sum := 0
	for i := range n {
		dep.Call(func() int { sum += i; return sum }) // truth: no-closure
	}
	total += sum
}

// ByReferenceStored moves sum to the heap once and allocates a closure each time.
//
//go:noinline
func ByReferenceStored(n int) {
	sum := 0
	for range n {
		dep.Keep(func() int { sum++; return sum }) // truth: closure
	}
	total += sum
}
