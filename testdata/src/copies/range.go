package copies

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

type Record struct {
	ID   int
	Name string
	Sum  [32]byte
	Pad  [128]int64
}

func (r *Record) bump() int         { r.ID++; return r.ID }
func (r *Record) label() string     { return r.Name }
func (r *Record) self() *Record     { return r }
func (r *Record) is(o *Record) bool { return r == o }

type Store struct {
	records []Record
	count   int
	mu      sync.Mutex
}

func (s *Store) note()         { s.count++ }
func (s *Store) wipe(i int)    { s.records[i].ID = 0 }
func (s *Store) drop()         { s.records = nil }
func (s *Store) All() []Record { return s.records }

func oneUse(rs []Record) (n int) {
	for _, r := range rs { // want `r \(\d+ B\) is copied on every iteration because the loop ranges over rs by value; range over the index and use &rs\[i\] \(copies/range\)`
		n += r.ID
	}
	return n
}

func manyUses(rs []Record, name string) (Record, bool) {
	for i, r := range rs { // want `copies/range`
		// The name decides.
		if strings.EqualFold(r.Name, name) && r.Pad[i] == 0 {
			return r, true
		}
	}
	return Record{}, false
}

func lent(rs []Record, sum []byte) (names []string) {
	for _, r := range rs { // want `copies/range`
		if bytes.Equal(r.Sum[:], sum) {
			names = append(names, r.label(), fmt.Sprint(r.ID))
		}
	}
	return names
}

func indexTaken(rs []Record, i int) (n int64) {
	for _, r := range rs { // want `&rs\[j\]`
		n += r.Pad[i]
	}
	return n
}

func nested(as, bs []Record) (n int) {
	for _, a := range as { // want `&as\[i\]`
		for _, b := range bs { // want `&bs\[j\]`
			n += a.ID * b.ID
		}
	}
	return n
}

func indexChanged(rs []Record) (n int) {
	for i, r := range rs { // want `copies/range`
		i++
		n += i * r.ID
	}
	return n
}

func operandShadowed(rs []Record) (n int) {
	for _, r := range rs { // want `copies/range`
		rs := 2
		n += rs * r.ID
	}
	return n
}

func indexShadowsOperand(rows [][]Record, i int) (n int) {
	for i, r := range rows[i] { // want `copies/range`
		n += i * r.ID
	}
	return n
}

func operandIsCall(s *Store) (n int) {
outer:
	for _, record := range s.All() { // want `put that in a variable, range over its index`
		if record.ID < 0 {
			break outer
		}
		n += record.ID
	}
	return n
}

func operandChanges(s *Store) (n int) {
	for _, r := range s.records { // want `copies/range`
		s.drop()
		n += r.ID
	}
	return n
}

func otherMemoryWritten(s *Store, ids []int, seen map[int]bool) {
	for i, r := range s.records { // want `copies/range`
		s.note()
		seen[i] = true
		s.records[i].Name = ""
		ids[i] = r.ID
	}
}

func readThenWritten(rs []Record) {
	for i, r := range rs { // want `copies/range`
		rs[i].ID = r.ID + len(r.Name)
	}
}

func writtenOnAnotherPath(rs []Record) (n int) {
	for i, r := range rs { // want `copies/range`
		if r.ID < 0 {
			rs[i].ID = 0
			continue
		}
		n += r.ID
	}
	return n
}

func freshDestination(rs []Record) []Record {
	out := make([]Record, len(rs))
	for i, r := range rs { // want `copies/range`
		out[i].ID = 1
		out[i].ID += r.ID
	}
	return out
}

func readBeforeCallback(rs []Record, visit func(int)) {
	for _, r := range rs { // want `copies/range`
		visit(r.ID)
	}
}

func arrayOfRecords(p *[4]Record) (n int) {
	for _, r := range *p { // want `&p\[i\]`
		n += r.ID
	}
	return n
}

// There is no fix where the name is declared again.

func redeclared(rs []Record) (n int) {
	for _, r := range rs { // want `copies/range`
		n += r.ID
		r := r.Name
		n += len(r)
	}
	return n
}

// In the rest, the copy is needed or a pointer would gain nothing.

func unknownCode(rs []Record, w io.Writer) {
	for _, r := range rs {
		io.WriteString(w, r.Name)
		io.WriteString(w, r.Name)
	}
}

func written(rs []Record) (n int) {
	for _, r := range rs {
		r.ID++
		n += r.ID
	}
	for _, r := range rs {
		n += r.bump()
	}
	for _, r := range rs {
		copy(r.Sum[:], "x")
		n += int(r.Sum[0])
	}
	return n
}

func kept(rs []Record) (ps []*Record, fs []func() int, bs [][]byte) {
	for _, r := range rs {
		ps = append(ps, r.self())
	}
	for _, r := range rs {
		fs = append(fs, func() int { return r.ID })
	}
	for _, r := range rs {
		bs = append(bs, r.Sum[:])
	}
	for _, r := range rs {
		defer r.label()
	}
	for _, r := range rs {
		if r.is(&rs[0]) {
			break
		}
	}
	return ps, fs, bs
}

func aliased(dst, src []Record, id *int, pad []int64) (n int) {
	for i, r := range src {
		dst[i].ID = 0
		n += r.ID
	}
	for _, r := range src {
		*id = 0
		n += r.ID
	}
	for _, r := range src {
		pad[0] = 0
		n += int(r.Pad[0])
	}
	view := src[:]
	for i, r := range src {
		view[i] = Record{}
		n += r.ID
	}
	for _, r := range src {
		dst = append(dst[:0], Record{})
		n += r.ID
	}
	return n
}

func writtenByCallee(s *Store) (n int) {
	for i, r := range s.records {
		s.wipe(i)
		n += r.ID
	}
	for i, r := range s.records {
		n += r.ID + s.records[i].bump()
	}
	for _, r := range s.records {
		slices.Reverse(s.records)
		n += r.ID
	}
	for _, r := range s.records {
		clear(s.records)
		n += r.ID
	}
	for i, r := range s.records {
		for range 2 {
			n += r.ID
			s.wipe(i)
		}
	}
	for i, r := range s.records {
		switch {
		default:
			n += r.ID
		case s.records[i].bump() < 0:
		}
	}
	return n
}

func writtenByOthers(s *Store, visit func(int), turn chan int) (n int) {
	for i, r := range s.records {
		visit(i)
		n += r.ID
	}
	for _, r := range s.records {
		<-turn
		n += r.ID
	}
	for _, r := range s.records {
		s.mu.Unlock()
		n += r.ID
		s.mu.Lock()
	}
	return n
}

//go:noinline
func keep(r Record) Record { return r }

func neededWhole(rs, out []Record) []Record {
	for _, r := range rs {
		keep(r)
	}
	for _, r := range rs {
		out = append(out, r)
	}
	return out
}

func noAddress(m map[string]Record, ch chan Record, rows [][64]int64) (n int) {
	for _, r := range m {
		n += r.ID
	}
	for r := range ch {
		n += r.ID
	}
	for _, row := range rows {
		n += len(row)
	}
	var r Record
	for _, r = range []Record{{}} {
		n++
	}
	return n + r.ID
}

func generic[T any](rs []struct {
	live bool
	val  [64]T
}) (n int) {
	for _, r := range rs {
		if r.live {
			n++
		}
	}
	return n
}
