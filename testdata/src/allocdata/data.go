// Package allocdata has one note in each exported function, whose data a test compares.
package allocdata

import (
	"io"
	"strconv"
	"strings"
	"sync"

	"example.com/lib"
)

var kept *int

type buffer struct{ data []byte }

func (b *buffer) reset() { b.data = b.data[:0] }

func Plain(list []byte) []byte          { return append(list, 1) }
func Reused(b *buffer)                  { b.data = append(b.data, 1) }
func Builder(b *strings.Builder)        { b.WriteByte(1) }
func Formatted(b *buffer)               { b.data = strconv.AppendBool(b.data, true) }
func Closure(n int) func(name int) int  { return func(name int) int { return n } }
func FuncValue(f func(name string) int) { f("") }
func Interface(w io.Writer)             { w.Write(nil) }
func Imported(n int)                    { lib.Grow(n) }
func Counted()                          { twice() }
func Recursive(n int)                   { even(n) }
func Dropped(n int)                     { _ = check(n) }

func Pooled(p *pool[*int])            { p.put(kept) }
func Boxed(p *pool[string], s string) { p.put(s) }
func Lazy(o *sync.Once)               { o.Do(once) }

type pool[T any] struct{ sync.Pool }

//go:noinline
func (p *pool[T]) put(v T) { store(&p.Pool, v) }

//go:noinline
func store[T any](p *sync.Pool, v T) { p.Put(v) }

func grown(b *strings.Builder) {
	b.Grow(8)
	b.WriteByte(1)
}

func twice() {
	once()
	once()
}

//go:noinline
func once() { kept = new(int) }

//go:noinline
func even(n int) {
	if kept = new(int); n > 0 {
		odd(n - 1)
	}
}

//go:noinline
func odd(n int) {
	once()
	even(n - 1)
}

type failure int

func (failure) Error() string { return "" }

//go:noinline
func check(n int) error {
	if n < 0 {
		return failure(n)
	}
	return nil
}

func notInlined(n int) {
	once()
	defer Builder(nil)
	deferring()
	large()
	strconv.Quote("")
	strings.Fields("")
	Plain(nil)
}

func deferring() { defer once() }

func large() { once(); once(); once() }
