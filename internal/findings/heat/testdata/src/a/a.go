package a

import (
	"os"
	"slices"
	"sync"
)

var flag bool

func is(string) bool        { return flag }
func withTests(string) bool { return flag }

func Scan(n int) {
	is("warm")
	for range n {
		is("warm loop")
		first(n)
		if flag {
			onlyOnFailure()
			is("cold path")
			panic(n)
		}
		if n > 1 {
			sometimes()
		}
	}
}

func first(n int) {
	is("warm from loop")
	second()
}

func second()        { is("warm") }
func sometimes()     { is("warm") }
func onlyOnFailure() { is("cold callers") }
func unused()        { is("warm") }

func Nested(names []string, jobs chan int) {
	for range names {
		for range names {
			is("warm loop loop")
		}
		func() { is("warm loop") }()
		register(func() { is("warm") })
	}
	for _, name := range names {
		is("warm loop slow")
		os.Remove(name)
		besideSlow()
	}
	var group sync.WaitGroup
	for range names {
		is("warm loop slow")
		group.Go(started)
	}
again:
	is("warm loop slow")
	if os.Remove("") == nil {
		goto again
	}
	for range jobs {
		is("warm loop slow")
	}
	slices.SortFunc(names, func(a, b string) int { is("warm from loop"); return 0 })
	slices.SortFunc(names, compare)
}

func started() {}
func Deferred() {
	if flag {
		defer func() { branch() }()
	}
}

func branch() {}

func besideSlow()             { is("warm from loop slow") }
func compare(a, b string) int { is("warm from loop"); return 0 }

var table = build(is("cold initialiser"))

var handlers = map[int]func(){0: func() { is("warm") }, 1: handler}

func handler() { is("warm") }

func init() {
	is("cold initialiser")
	Exported()
	shared()
	register(func() { is("warm") })
	func() { is("cold initialiser") }()
	impl{}.visit()
	impl{}.prepare()
}

func register(f func()) { handlers[2] = f }

func build(bool) (n int) {
	for range n {
		is("cold callers loop")
		deep()
	}
	register(func() { is("warm") })
	return n
}

func deep()     { is("cold callers"); deep() }
func Exported() { is("warm"); shared(); once.Do(setUp) }
func shared()   { is("warm") }
func setUp()    { is("cold callers") }

var once sync.Once

type visitor interface{ visit() }
type impl struct{}

func (impl) visit()   { is("warm") }
func (impl) prepare() { is("cold callers") }

// Serve can only fail, which does not make its work cold.
func Serve() error { work(); return os.ErrClosed }
func work()        { is("warm") }

//perflint:hot
func Marked() {
	is("hot (marked //perflint:hot)")
	helper()
	register(stored)
	if flag {
		is("cold path")
		panic(0)
	}
	//perflint:cold
	if flag {
		is("cold mark")
		seldom()
	}
}

func helper() { is("hot (called from hot code in Marked)"); Inner() }
func Inner()  { is("hot (called from hot code in helper)") }
func stored() { is("warm") }
func seldom() { is("cold callers") }

func measured() { withTests("warm from loop") }
func parallel() { withTests("warm from loop") }
func tested()   { is("warm") }
