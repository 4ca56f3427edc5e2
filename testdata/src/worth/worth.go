// Package worth holds costs that are alike but for the code around them.
package worth

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

type store interface {
	Fetch(ctx context.Context, key []byte) error
	Get(key []byte) bool
	Add(*entry)
}

type entry struct{ id int }

func Lookups(s store, n int) {
	for range n {
		var key [8]byte // want `declare it before the loop \(`
		s.Get(key[:])
	}
}

func Requests(ctx context.Context, s store, n int) {
	for range n {
		var key [8]byte
		s.Fetch(ctx, key[:])
	}
}

func BeforeAMiss(ctx context.Context, s store, n int) {
	for range n {
		var key [8]byte // want `key \(8 B\) moves`
		if s.Get(key[:]) {
			continue
		}
		s.Fetch(ctx, nil)
	}
}

func InTheSlowBranch(ctx context.Context, s store, hits []bool) {
	for _, hit := range hits {
		if hit {
			var key [8]byte // want `key \(8 B\) moves`
			s.Get(key[:])
		} else {
			var key [8]byte
			s.Fetch(ctx, key[:])
		}
	}
}

func Decodes(lines [][]byte) {
	for _, line := range lines {
		var e entry
		json.Unmarshal(line, &e)
	}
}

func LargeBesideHeavy(ctx context.Context, s store, n int) {
	for range n {
		var page [4096]byte // want `page \(4096 B\) moves`
		s.Fetch(ctx, page[:])
	}
}

func Key(name string, id int) string {
	return fmt.Sprintf("%s:%d", name, id) // want `fmt.Sprintf parses`
}

func Path(dir string, id int) string {
	return filepath.Join(dir, fmt.Sprintf("%d.tmp", id))
}

func Opens(name string) bool {
	os.Open(fmt.Sprintf("%s.idx", name))
	return regexp.MustCompile(`a+`).MatchString(name) // want `compiles the same pattern`
}

func Adds(s store, n int) {
	for i := range n {
		e := entry{i} // want `declare it before the loop, if nothing keeps it`
		s.Add(&e)
	}
}

type message struct{ data []byte }

func Streams(r io.Reader, send func(message), n int) {
	for range n {
		buf := make([]byte, 512)
		io.ReadFull(r, buf)
		send(message{buf})
	}
}

func Renders(r io.Reader, write func(io.Writer), n int) {
	for range n {
		render(write)
		header(r)
	}
}

func render(write func(io.Writer)) string {
	var b strings.Builder
	write(&b)
	return b.String()
}

func header(r io.Reader) byte {
	var b [4]byte // want `reuse a variable that lives longer, such as a field \(`
	io.ReadFull(r, b[:])
	return b[0]
}

func Shutdown(s store, n int) {
	for range n {
		var key [8]byte
		s.Get(key[:])
	}
	release(s, n)
	go drain(s, n)
}

func release(s store, n int) {
	for range n {
		var key [8]byte
		s.Get(key[:])
	}
}

func drain(s store, n int) {
	for range n {
		var key [8]byte // want `key \(8 B\) moves`
		s.Get(key[:])
	}
}

type Names []string

func (names Names) String() string {
	var s string
	for i, name := range names {
		part := fmt.Sprintf("%d=%s", i, name)
		s += part // want `all of s is copied`
	}
	return s
}

type Row struct {
	Cells  []any
	hidden []any
	cache  sync.Map
}

func (r *Row) Fill(values []float64) {
	for i, v := range values {
		r.Cells[i] = v
		r.hidden[i] = v // want `boxing v`
		if v < 0 {
			r.cache.Store(nil, v)
			defer r.Fill(values[i:])
		}
	}
}

type cluster struct{ members []entry }

func (c *cluster) IDs() []int {
	ids := []int{}
	for _, m := range c.members {
		ids = append(ids, m.id)
	}
	return ids
}

func Members(c *cluster) []*entry {
	members := []*entry{}
	for _, m := range c.members {
		members = append(members, &entry{m.id})
	}
	return members
}

func Convert(ids func() []int) []int {
	doubled := []int{}
	for _, id := range ids() {
		doubled = append(doubled, 2*id) // want `, after (\w+) := ids\(\)`
	}
	return doubled
}

func Entries(ids []int) []*entry {
	entries := []*entry{}
	for _, id := range ids {
		entries = append(entries, &entry{id}) // want `append may reallocate`
	}
	return entries
}

type sizer interface{ Size() int }

type proxy struct{ to sizer }

func (p proxy) Size() int { return p.to.Size() }

func Forwards(sizers []sizer, peers []interface{ Pause() }) (total int) {
	for _, s := range sizers {
		total += s.Size()
	}
	for _, p := range peers {
		p.Pause()
	}
	return total
}

func Complaints(ids []int) (complaints []string) {
	for _, id := range ids {
		if id < 0 {
			complaints = append(complaints, fmt.Sprintf("id %d is negative", id))
		}
	}
	return complaints
}

func Magics(blocks [][]byte) (n int) {
	for _, block := range blocks {
		n += magic(block)
	}
	return n
}

func magic(block []byte) int {
	word := string(block)
	if word == "ustar" || word == "tar" {
		return 1
	}
	return 0
}

func Groups(ids []int, keyOf func(int) (string, error)) (map[string][]int, error) {
	groups := map[string][]int{}
	for _, id := range ids {
		key, err := keyOf(id)
		if err != nil {
			return nil, err
		}
		groups[key] = append(groups[key], id)
	}
	return groups, nil
}

type Option []int

func WithIDs(ids []int) Option {
	option := Option{}
	for _, id := range ids {
		option = append(option, id+1)
	}
	return option
}

var failure []any

func assert(ok bool, details ...any) {
	if !ok {
		failure = details
	}
}

func Asserts(sizes []float64) {
	for _, size := range sizes {
		assert(size > 0, size) // want `make the call only if its condition fails`
	}
}

// Long has one loop among much else.
func Long(ids []int, hooks []func() int, kept []*int, names []string) (n int) {
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	n++
	for i, id := range ids {
		next := id + 1
		kept[i] = &next
		hooks[i] = func() int { return id }
		names[i] = fmt.Sprintf("id%d", id) // want `fmt.Sprintf parses`
		if id < 0 {
			names[i] = fmt.Sprintf("minus%d", -id)
		}
	}
	return n
}
