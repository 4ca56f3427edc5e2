package copies

import (
	"log/slog"

	"copies/lock"
)

func element(rs []Record, i int) int64 {
	r := rs[i] // want `r \(\d+ B\) is copied on every call because it is assigned by value, though only read; use r := &rs\[i\] \(copies/assign\)`
	return r.Pad[r.ID]
}

func pointee(p *Record) int64 {
	r := *p // want `let r be the pointer p, if that is never nil`
	return r.Pad[r.ID]
}

func swapped(rs []Record) int {
	old := rs[0]
	rs[0] = rs[1]
	first := rs[1]
	rs[2] = first
	return old.ID
}

func parameter(r Record) int64 { return r.Pad[r.ID] } // want `r \(\d+ B\) is copied on every call because it is passed by value, though only read; take a \*Record \(copies/param\)`

func (r Record) padding() int64 { return r.Pad[r.ID] } // want `padding has a value receiver; declare it on \*Record \(copies/receiver\)`

func (r Record) String() string { return r.Name }

func (r Record) size() int { return r.ID }

var _ interface{ size() int } = Record{}

func modified(r Record) int { r.ID++; return r.ID }

func stored(s *Store, r Record) { s.records[0] = r }

func before(s *Store, r Record) int { s.wipe(0); return r.ID }

func asValue(r Record) int { return r.ID }

var _ = asValue

func started(r Record) { println(r.ID) }

func start(r *Record) { go started(*r) }

type Visitor func(Record) bool

func Valid(r Record) bool { return r.ID > 0 } // want `take a \*Record, if its callers can change \(`

type handler struct{ slog.Handler }

func (handler) Handle(_ any, r slog.Record) error { println(r.Message); return nil }

func pair(a, b Record) int64 { return a.Pad[b.ID] } // want `a and b \(\d+ B in all\) are copied`

func unaddressed(r Record) int64 { return r.Pad[r.ID] } // want `take a \*Record, if its callers can change \(`

func callers(m map[int]Record, rs []Record) int64 { return unaddressed(m[0]) + parameter(rs[0]) }

type server struct {
	mu  lock.Mutex
	cur Record
}

// Any call of another package may release a lock.
func (s *server) sample() int {
	s.mu.Lock()
	snapshot := s.cur
	s.mu.Unlock()
	return snapshot.ID
}

type nest struct {
	inner Record
	more  [2]Record
}

// Only one of the two copies may go.
func copyOfCopy(ns []nest) (n int) {
	for i, outer := range ns { // want `copies/range`
		inner := outer.inner
		ns[i].inner.ID = 0
		n += inner.ID
	}
	return n
}
