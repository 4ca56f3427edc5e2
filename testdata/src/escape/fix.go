package escape

import (
	"fmt"
	"io"
	"sync"
)

type keyError struct{ key *key }

func (e keyError) Error() string { return "bad key" }

func Validate(k key) error { // want `^k \(16 B\) moves to the heap on every call because it is .* on a cold path; copy it there`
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
		k := keys[i] // want `leaves the loop`
		if k.a == 0 {
			*out = &k
			return
		}
	}
}

func Break(keys []key, out **key) {
	for i := range keys {
		k := keys[i] // want `leaves the loop`
		if k.a == 0 {
			*out = &k
			break
		}
	}
}

// The original is read after the branch.
func ReadLater(keys []key, out **key) {
	for i := range keys {
		k := keys[i] // want `escape/variable`
		for range k.b {
			if k.a == 0 {
				*out = &k
				(*out).a = 1
				if total++; total > 1 {
					break
				}
				panic("twice")
			}
		}
		total += k.a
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
		var buf [8]byte // want `^buf \(8 B\) moves to the heap on every iteration because it is passed to io.Writer.Write; allocate it once for the whole loop, and clear it on each iteration \(escape/variable\)$`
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

func Endless(r io.Reader) {
	for {
		var buf [4]byte // want `allocate it once`
		if _, err := io.ReadFull(r, buf[:]); err != nil {
			return
		}
	}
}

// A deferred call reads the array after later iterations have written it.
func Deferred(w io.Writer, xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `escape/variable`
		buf[0] = x
		defer w.Write(buf[:]) // want `escape/closure`
	}
}

func Captures(k key, later func(func())) error { // want `cold path; copy it there`
	if k.a < 0 {
		later(func() { k.a++ }) // want `escape/closure`
		return fmt.Errorf("negative")
	}
	return nil
}

// A deferred literal sees the original.
func CapturedBefore(k key) error { // want `use a copy there, if neither changes`
	defer func() { total = k.a }()
	if k.a < 0 {
		k.a = 0
		return keyError{&k}
	}
	return nil
}

// An interface method may keep the address.
func Unknown(x index, keys []key) error {
	for _, k := range keys { // want `escape/variable`
		x.Add(&k)
		if k.a < 0 {
			return keyError{&k}
		}
	}
	return nil
}
