package escape

import (
	"errors"
	"iter"
	"sync"
)

func Target(err error) *key { // want +1 `; use errors.AsType\[keyError\] \(`
	var target keyError
	if errors.As(err, &target) {
		return target.key
	}
	return nil
}

func TargetInCase(err error) int {
	var target keyError // want `; let a helper test for nil and for that type`
	switch {
	case errors.As(err, &target):
		return target.key.a
	}
	return 0
}

func TargetOfLoop(errs []error) {
	var target keyError // want `errors.As \(`
	for _, err := range errs {
		errors.As(err, &target)
	}
}

type ring struct{ slots []int }

func (r *ring) each(yield func(int) bool) {
	for _, v := range r.slots {
		if !yield(v) {
			return
		}
	}
}

func (r *ring) values() iter.Seq[int] { return r.each } // want `; let values return a func literal that calls r.each \(`

func Sum(r *ring) {
	for v := range r.values() { // want `the body of the loop .*; let values return a func literal that calls r.each \(`
		total += v
	}
}

// The method value has the pointer as it was.
func (r *ring) rebound() iter.Seq[int] {
	defer func() { r = nil }()
	return r.each // want `returned \(`
}

var slices sync.Pool

func release(b []byte) { // want `; store it through the pointer that Get returned, and put that back \(`
	b = b[:0]
	slices.Put(&b)
}

func seed() {
	b := make([]byte, 64) // want `Put \(escape/variable`
	slices.Put(&b)
}

type wheel struct{ slots [32]int }

func (w wheel) each(yield func(int) bool) { yield(w.slots[0]) }

// A literal would capture so large a receiver by reference.
func (w wheel) values() iter.Seq[int] { return w.each } // want `does not keep it \(`

func (r *ring) opaque() any { return r.each } // want `does not keep it \(`

// The symbol of a type switch has no declaration of its own.
func Symbols(x any, err error, r interface{ Read([]byte) (int, error) }) {
	switch v := x.(type) {
	case keyError: // want `errors.As \(`
		errors.As(err, &v)
	case [32]byte: // want `passed to Read`
		r.Read(v[:])
	case []byte: // want `Pool.Put`
		slices.Put(&v)
	}
}
