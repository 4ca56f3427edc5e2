// Package dep is what generated functions are made of.
package dep

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
)

var (
	Flag, Fail bool
	Total      int
	Two        = 2
	Long       = 1000
	Buffer     = []byte(strings.Repeat(strconv.Itoa(1), 64))
	Table      = map[string]int{"a": 1}
	Kept       *int
	Any        any
	Hook       func(*int) *int
	Opaque     = Once(new(int))
)

type Big [200]int

type Node struct{ P *int }

func NewNode(p *int) *Node { return &Node{p} }

func (n *Node) Get() *int                 { return n.P }
func (n *Node) Or(p *int) *int            { return cmp.Or(n.P, p) }
func (n *Node) All(yield func(*int) bool) { yield(n.P) }

type Fixed struct{ P, Q *int }

func (f Fixed) Get() *int { return f.Q }

type Getter interface{ Get() *int }

func NewGetter(p *int) Getter   { return &Node{p} }
func Get(g Getter) *int         { return g.Get() }
func GetOf[G Getter](g G) *int  { return g.Get() }
func Same[T any](v T) T         { return v }
func First(ps ...*int) *int     { return ps[0] }
func Unchanged(p *int) *int     { return p }
func Fresh(p *int) *int         { return new(*p) }
func Keeper(p *int) func() *int { return func() *int { return p } }

type Pair[T any] struct{ A, B T }

func (p *Pair[T]) First() T { return p.A }

func Apply(f func(*int) *int, p *int) *int { return f(p) }
func Relay(f func(*int) *int, p *int) *int { return Call(f, p) }
func Do(f func())                          { f() }

func Wrapped(p *int) *int {
	Run(func() { Total += *NewNode(p).Get() })
	return p
}

//go:noinline
func Call(f func(*int) *int, p *int) *int { return f(p) }

//go:noinline
func Run(f func()) { f() }

type Seq = func(func(*int) bool)

func Once(p *int) Seq  { return func(yield func(*int) bool) { yield(p) } }
func Twice(p *int) Seq { return func(yield func(*int) bool) { _ = yield(p) && yield(p) } }
func Through(p *int) Seq {
	return func(yield func(*int) bool) { Total += *Get(Fixed{p, p}); yield(&Two) }
}

func Filter(seq Seq) Seq {
	return func(yield func(*int) bool) {
		for p := range seq {
			if p != nil && !yield(p) {
				return
			}
		}
	}
}

func Text[T ~string | ~[]byte](v T) string  { return string(v) }
func Bytes[T ~string | ~[]byte](v T) []byte { return []byte(v) }
func Sum[T cmp.Ordered](a, b T) T           { return a + b }

//go:noinline
func Count(b []byte) int { return len(b) }

//go:noinline
func Fill(b []byte) {
	for i := range b {
		b[i] = 'a'
	}
}

//go:noinline
func Inspect(values ...any) {
	if n, ok := values[0].(int); ok {
		Total += n
	}
}

func InspectOf[T any](v T) { Inspect(v) }
func StoreInt(n int)       { Any = n }
func StoreFixed(f Fixed)   { Any = f }
func Constant() int        { return 1000 }
func Remainder(n int) int  { return n % 64 }
func Store(v any)          { Any = v }

//go:noinline
func StoreOf[T any](v T) { Any = v }

var ErrConstant = errors.New("constant")

//go:noinline
func NewError() error { return errors.New("new") }

func Check() error {
	if Fail {
		return NewError()
	}
	return nil
}

//go:noinline
func Checked() error {
	if err := Check(); err != nil {
		return err
	}
	return nil
}

//go:noinline
func Dropped() error {
	if Check() != nil {
		Total++
	}
	return nil
}

func Unless(ok bool, err error) error {
	if ok {
		return nil
	}
	return err
}

//go:noinline
func Either(f func() error) error { return Unless(Flag, f()) }

func Recovered() error {
	defer func() { _ = recover() }()
	must()
	return nil
}

//go:noinline
func must() {
	if Fail {
		panic(NewError())
	}
}

func Cleared() (err error) {
	defer func() { err = nil }()
	return Check()
}

type Failure struct{}

func (*Failure) Error() string { return "" }

func Never() error        { return nil }
func noFailure() *Failure { return nil }
func TypedNil() error     { return noFailure() }

func Sometimes() error {
	if Flag {
		return ErrConstant
	}
	return nil
}

func Yes() bool { return true }

func No() bool {
	switch {
	case true:
		return false
	}
	return true
}

func Maybe() bool {
	switch {
	case true:
		if Flag {
			break
		}
		return false
	}
	return true
}

//go:noinline
func Use[T any](*T) int { return 0 }

func Local[T any]() int    { var v T; return Use(&v) }
func Table16K[T any]() int { var v [1 << 14]T; return Use(&v) }

//go:noinline
func Get0(f func() int) int { return f() }

//go:noinline
func PassOn[T any](v T) { StoreSecond(1000, v) }

func PassOnInline[T any](v T)        { StoreSecond(&Total, v) }
func StoreSecond[A, B any](_ A, b B) { Any = b }
func (p *Pair[T]) Store()            { StoreOf(p.A) }
