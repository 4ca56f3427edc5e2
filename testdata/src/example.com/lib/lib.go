// Package lib is another package of the workspace.
package lib

import "io"

var Last any

//go:noinline
func Send(w io.Writer, n byte) {
	buf := [1]byte{n}
	w.Write(buf[:])
}

//go:noinline
func SendIfOdd(w io.Writer, n byte) {
	if n%2 == 1 {
		buf := [1]byte{n}
		w.Write(buf[:])
	}
}

//go:noinline
func New(n int) *int { return &n }

func Publish[T any](v T) { Last = v }

func Adder(k int) func() int { return func() int { return k + 1 } }

//go:noinline
func Grow(n int) []byte { return grow(n) }

//go:noinline
func grow(n int) []byte { return make([]byte, n) }

//go:noinline
func Sum(xs []int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}
