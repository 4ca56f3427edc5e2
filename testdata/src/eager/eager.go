package eager

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

func save(id int, store func() error) error {
	where := fmt.Sprintf( // want "where is built on every call because it is declared before the rare path that alone uses it; move its declaration down to its first use .eager/failure."
		"user %d", id)
	if err := store(); err != nil {
		return fmt.Errorf("%s: %w", where, err)
	}
	return nil
}

func several(name string, first, second func() error) error {
	where := "file " + strings.ToLower(name) // want `compute it on each of the paths that use it`
	if err := first(); err != nil {
		return errors.New(where)
	}
	if err := second(); err != nil {
		return errors.New(where)
	}
	return nil
}

type entry struct {
	name string
	tags map[string]int
}

func cached(cache map[string]*entry, name string) *entry {
	fresh := &entry{ // want "eager/branch"
		name: name,
		tags: map[string]int{},
	}
	if old := cache[name]; old != nil {
		return old
	}
	cache[name] = fresh
	return fresh
}

func followed(e *entry, store func() error) error {
	if e.tags == nil {
		return nil
	}
	where := "entry " + e.name // want `unless the calls in between change its operands \(`
	if store() != nil {
		return errors.New(where)
	}
	return nil
}

func mayPanic(names []string, bad bool) error {
	where := "first " + names[0] // want `unless building it can panic`
	if bad {
		return errors.New(where)
	}
	return nil
}

func needed(id int, b []byte, names []string, next func() string, use func(string)) error {
	before := fmt.Sprintf("user %d", id)
	if id++; id > 9 {
		return errors.New(before)
	}
	snapshot := string(b)
	if b[0]++; id > 8 {
		return errors.New(snapshot)
	}
	impure := "read " + next()
	if id > 7 {
		return errors.New(impure)
	}
	shared := strings.ToUpper(names[0])
	for range names {
		use(shared)
	}
	always := strconv.Itoa(id)
	if id > 6 {
		return errors.New("too large")
	}
	use(always)
	return nil
}

func lengths(a, b string, sum []byte, n int) int {
	total := 2 * len(a+"/"+b)             // want `use len\(a\) \+ 1 \+ len\(b\) \(eager/length\)`
	total += len(hex.EncodeToString(sum)) // want `hex.EncodedLen`
	total += len(strconv.Itoa(n))         // want `eager/length`
	label := fmt.Sprintf("%s=%d", a, n)   // want `if the length follows from the operands`
	upper := strings.ToUpper(b)
	return total + len(label) + len(upper) + int(upper[0]) + len(string(sum))
}

func withDefault(shared *entry, name string) *entry {
	e := &entry{name: name} // want `a default, made before the test that may replace it; build it in an else branch`
	if shared != nil {
		e = shared
	}
	return e
}

func discarded(load func() (*entry, error)) (*entry, error) {
	e := new(entry) // want `replaced before any use; declare it without one .eager/replaced.`
	e, err := load()
	return e, err
}

func stillRead(shared *entry, create func() *entry) (a, b, c *entry) {
	first := new(entry)
	if shared != nil {
		first = &entry{name: first.name}
	}
	second := create()
	second = shared
	third := new(entry)
	if shared != nil {
		if shared.name != "" {
			third = shared
		}
	}
	return first, second, third
}

func assert(ok bool, message string) {
	if !ok {
		panic(message)
	}
}

func asserted(n int) {
	assert(n > 0, fmt.Sprintf("bad size %d", n)) // want `passed to assert, which uses it only on a rare path`
}

type level int

func (l level) MarshalText() ([]byte, error) {
	if l > 0 {
		return []byte("high"), nil
	}
	return nil, errors.New("unknown")
}

func (l level) digits() []byte { return strconv.AppendInt(nil, int64(l), 10) }

func (l level) String() string {
	if b, err := l.MarshalText(); err == nil {
		return string(b) // want `l.MarshalText has copied from a string; move the body`
	}
	return string(l.digits())
}

func acquire(tokens chan int, d time.Duration) bool {
	timer := time.NewTimer(d) // want `eager/timer`
	select {
	case <-tokens:
		return true
	case <-timer.C:
		return false
	}
}

func sharedTimer(tokens chan int, d time.Duration) {
	timer := time.NewTimer(d)
	for {
		select {
		case <-tokens:
		case <-timer.C:
			return
		}
	}
}

func defaultInInterface(other fmt.Stringer) fmt.Stringer {
	var s fmt.Stringer = new(strings.Builder) // want `build it in an else branch`
	if other != nil {
		s = other
	}
	return s
}

type ids []int

func defaultOfNamedType(other ids) ids {
	var list ids = []int{1, 2} // want `build it in an else branch`
	if other != nil {
		list = other
	}
	return list
}

func shifted(n int) int {
	return len(strconv.Itoa(1 << n)) // want `int64\(int\(1 << n\)\)`
}
