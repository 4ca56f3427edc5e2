package escape

import (
	"fmt"
	"io"
	"sync"
)

type keyError struct{ key *key }

func (e keyError) Error() string { return "bad key" }

func Validate(k key) error { // want `^k \(16 B\) moves to the heap on every call because it is .* on the cold path at line \d+; copy it there`
	if k.sum() < 0 {
		return keyError{&k}
	}
	switch {
	case k.b > 9:
		k.b = 9
		panic(fmt.Sprint(&k))
	}
	return nil
}

func Found(keys []key, out **key) {
	for i := range keys {
		k := keys[i] // want `on the way out of the loop`
		if k.a == 0 {
			*out = &k
			return
		}
	}
}

// The original is read after the branch.
func ReadLater(keys []key, out **key) {
	for i := range keys {
		k := keys[i] // want `on the way out of the loop`
		if k.a == 0 {
			*out = &k
			break
		}
	}
}

// A second pointer could see that the copy is not the original.
func Aliased(k key) error { // want `cold path`
	p := &k
	if k.a < 0 {
		err := keyError{&k}
		p.a = 0
		return err
	}
	return nil
}

// The caller receives the original.
func Result(n int) (k key, err error) { // want `cold path`
	if n < 0 {
		err = keyError{&k}
		k.a = 1
		return k, fmt.Errorf("wrapped: %w", err)
	}
	return k, nil
}

type guarded struct {
	mu sync.Mutex
	n  int
}

func Locked(n int) error {
	g := guarded{n: n} // want `cold path`
	if n < 0 {
		return fmt.Errorf("%p", &g)
	}
	return nil
}

func Scratch(w io.Writer, xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `^buf \(8 B\) moves to the heap on every iteration because it is passed to io.Writer.Write; declare it before the loop and clear it on each iteration \(escape/variable\)$`
		buf[x%8] = x
		w.Write(buf[:])
	}
}

// Nothing says that the callee drops the buffer.
func Retained(keep func([]byte), xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `if no callee keeps it`
		buf[0] = x
		keep(buf[:])
	}
}

// Before the loop the name is taken.
func Shadowing(w io.Writer, buf []byte) {
	for _, x := range buf {
		var buf [8]byte // want `if no callee keeps it`
		buf[0] = x
		w.Write(buf[:])
	}
}
