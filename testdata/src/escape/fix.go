package escape

import (
	"fmt"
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

// Nothing says that the callee drops the buffer.
func Retained(keep func([]byte), xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `passed to keep [^;]*$`
		buf[0] = x
		keep(buf[:])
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

// The rare path is the rest of the function.
func Tail(k key) error { // want `cold path; copy it there`
	if k.a >= 0 {
		return nil
	}
	k.b++
	return keyError{&k}
}

func Moved(keys []key) error { // want +1 `cold path; declare it there, so that only that path allocates`
	var g guarded
	if len(keys) == 0 {
		g.n++
		return fmt.Errorf("%p", &g)
	}
	return nil
}

// The type's name means something else in the branch.
func MovedUnderName(n int) error {
	var k key // want `cold path; copy it there`
	if key := n; key < 0 {
		return keyError{&k}
	}
	return nil
}

//go:noinline
func Branch(x index, k key) int { // want `; copy it in the branch where it escapes`
	if k.a > 0 {
		return x.Get(&k)
	}
	return k.b
}

// Every path would copy it.
func AllBranches(x index, k key) { // want `passed to index.\w+ \(`
	if k.a > 0 {
		x.Get(&k)
	} else {
		x.Add(&k)
	}
}

// Each iteration has to see what the last one left.
func Repeated(x index, k key) { // want `passed to index.Add \(`
	for range k.a {
		if total > 0 {
			x.Add(&k)
		}
	}
}

// The body of the loop would capture the original all the same.
func LoopClosure(x index, k key, seq func(func(int) bool)) { // want `^k .*[a-z] \(escape/variable`
	for n := range seq { // want `escape/closure`
		k.a += n
	}
	if k.a > 0 {
		x.Add(&k)
	}
}

// What follows an early return is no branch.
func AfterGuard(x index, k key) { // want `passed to index.Add \(`
	if k.a == 0 {
		return
	}
	x.Add(&k)
	x.Add(&k)
}

var laterCheck func() error

// The first closure is over before the copy is made.
func setOnTheSpot(load func() error) {
	var err error // want `err .* moves to the heap`
	func() { err = load() }()
	if err != nil {
		laterCheck = func() error { return err } // want `func literal|closure`
		return
	}
}
