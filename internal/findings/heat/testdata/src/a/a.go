package a

import (
	"fmt"
	"os"
	"slices"
	"sort"
	"sync"
	"testing"
)

func Scan(n int) {
	is("warm")
	for range n {
		is("hot loop")
		first(n)
		if flag {
			onlyOnFailure()
			is("cold")
			panic(n)
		}
	}
}

func is(string) bool { return flag }

var flag bool

func first(n int) {
	is("hot: called from the loop at a.go:14")
	second()
	if flag {
		is("hot: called from the loop at a.go:14")
		if flag {
			rare()
		}
	}
	for range 2 {
		is("hot loop: called from the loop at a.go:14")
	}
	for range n {
		is("hot loop 2")
	}
}

func second() {
	is("hot: called from the loop at a.go:14 through first")
	if flag && flag {
		if flag {
			is("warm")
		}
	}
}

func rare()          { is("warm") }
func onlyOnFailure() { is("cold") }
func unused()        { is("warm") }

var table = build(is("cold"))

var handlers = map[int]func(){0: func() { is("warm") }, 1: handler}

func handler() { is("warm") }

func init() {
	is("cold")
	Exported()
	shared()
	register(func() { is("warm") })
	func() { is("cold") }()
}

func register(f func()) { handlers[2] = f }

func build(bool) (n int) {
	for range n {
		is("cold loop")
		deep()
	}
	return n
}

func init() {
	for range table {
		each(0, duringInit)
	}
}

func duringInit() { is("cold"); panic(0) }

func deep()     { is("cold"); deep() }
func Exported() { is("warm"); shared(); once.Do(setUp) }
func shared()   { is("warm") }
func setUp()    { is("cold") }

var once sync.Once

// Serve can only fail, which does not make its work cold.
func Serve() error { work(); return os.ErrClosed }
func work()        { is("warm") }

func Paces(names []string, jobs chan int) {
	for range 3 {
		is("warm loop")
	}
	for range names {
		is("warm loop")
		os.Remove("")
		patient()
		for range names {
			is("hot loop")
		}
	}
	for range names {
		if flag {
			opens()
		}
	}
	for range names {
		if is("hot loop") {
			continue
		}
		opens()
		is("warm loop")
	}
	for range jobs {
		is("hot loop")
		job()
	}
}

func Heavy(n int) {
	for range n {
		is("hot loop")
		large(n)
		beside()
	}
	for range n {
		is("hot loop")
		if flag {
			large(n)
		}
	}
}

func StopAll(n int) {
	for range n {
		is("warm loop")
	}
}

func Stopwatch(n int) {
	for range n {
		is("hot loop")
	}
}

func large(n int) {
	is("warm")
	for range n {
		small(n)
		medium(n)
	}
}

func medium(n int) {
	for range n {
		small(n)
		small(n)
	}
}

func small(n int) {
	is("hot 2: called from the loop")
	for range n {
		os.Getenv("")
	}
}

func beside()  { is("warm") }
func patient() { is("warm") }
func opens()   { is("warm"); os.Open("") }
func job()     { is("hot: called from the loop"); step() }
func step()    { is("warm") }

func each(n int, f func()) {
	for range n {
		f()
	}
}

func visit() { is("hot: called in a loop by each") }

type byLength []string

func (byLength) Len() int           { return 0 }
func (byLength) Swap(_, _ int)      {}
func (byLength) Less(_, _ int) bool { return is("hot: called in a loop by sort.Sort") }

func Callbacks(names []string) {
	sort.Sort(byLength(names))
	sort.Slice(names, func(_, _ int) bool { return is("hot: called in a loop by sort.Slice") })
	slices.SortFunc(names, func(_, _ string) int { is("hot: called in a loop by slices.SortFunc"); return 0 })
	each(0, visit)
	local := func() { is("hot: called from the loop") }
	idle := func() { is("warm") }
	idle()
	for range slices.Values(names) {
		local()
		func() { is("hot loop") }()
		handlers[3] = func() { is("warm") }
	}
}

type shape interface{ area() }
type square struct{}

func (square) area() { is("hot: called from the loop") }

func generic[T any](T) { is("hot: called from the loop") }

func Areas(shapes []shape) {
	for _, s := range shapes {
		s.area()
		generic[shape](s)
		quiet()
	}
}

//perflint:cold
func quiet() {
	for flag {
		is("cold loop")
	}
	//perflint:hot
	is("hot: marked //perflint:hot")
}

// Promised has a doc comment.
//
//perflint:hot
func Promised() {
	is("hot: marked //perflint:hot")
	kept()
	if flag {
		is("cold")
		panic(0)
	}
	if flag {
		is("hot: marked //perflint:hot") //perflint:hot
		panic(0)
	}
}

func kept() { is("hot: called from hot code") }

func Loops(n int) {
	//perflint:cold
	for range n {
		is("cold loop")
	}
	for range 2 { //perflint:hot
		is("hot loop: marked //perflint:hot")
	}
	is("warm")
}

func Helper(t *testing.T) { is("cold") }

type TestingT interface{ FailNow() }

func Assert(t TestingT) { is("cold") }

func tested() { is("warm") }

// These are hot in the variant of the package that includes the benchmark.
func measured() { benchmarked("hot: called from the benchmark at a_test.go:9 through throughHelper") }
func parallel() { benchmarked("hot: called from the benchmark at a_test.go:14") }

func benchmarked(string) {}

func vouched(bool) {}

func simple() {
	vouched(true)
	if flag {
		vouched(false)
	}
	behindSimple()
}

func behindSimple() { vouched(false) }

func elaborate() {
	vouched(false)
	_ = fmt.Sprint()
}

//perflint:hot
func Trusted() { trusted() }

func trusted() {
	if flag {
		vouched(true)
	}
}
