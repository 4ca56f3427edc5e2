package prealloc

import (
	"bytes"
	"fmt"
	"slices"
)

type (
	code  int16
	codes struct{ all []code }
	flag  int32
)

func inField(ids []code) *codes {
	out := []code{}
	for _, id := range ids {
		out = append(out, id+1) // want `unless it often gets more than that`
	}
	return &codes{out}
}

func (c *codes) add(id code) { c.all = slices.Insert(c.all, 0, id) }

type lister interface{ list([]code) ([]code, error) }

func (codes) list(ids []code) (out []code, _ error) {
	for _, id := range ids {
		out = append(out, id+1) // want `unless it often gets more than that`
	}
	return
}

func relay(l lister, ids []code) ([]code, error) { return l.list(ids) }

func closed(l lister, ids []code) []code {
	all, _ := relay(l, ids)
	return slices.Insert(all, 0, 1)
}

func toLiteral(ids []code) []code {
	out := []code{}
	for _, id := range ids {
		out = append(out, id+1) // want `unless it often gets more than that`
	}
	end := func(all []code) []code { return append(all, 0) }
	return end(out)
}

func stored(flags []flag, byName map[string][]flag) {
	out := []flag{}
	for _, f := range flags {
		out = append(out, f+1) // want `unless it often gets more than that`
	}
	byName["all"] = out
}

func sortedText(flags []flag) string {
	var out []flag
	for _, f := range flags {
		out = append(out, f+1) // want `make\(\[\]flag, 0, len\(flags\)\) \} \(`
	}
	slices.Sort(out)
	return fmt.Sprint(out)
}

//go:noinline
func readByCallers(flags []flag) ([]flag, error) {
	out := []flag{}
	for _, f := range flags {
		out = append(out, f+1) // want `create it with make\(\[\]flag, 0, len\(flags\)\) \(`
	}
	return out, nil
}

func firstFlag(flags []flag) flag {
	all, err := readByCallers(flags)
	if err != nil || len(all) == 0 {
		return 0
	}
	return all[0]
}

func throughGeneric(flags []flag) []flag {
	out := []flag{}
	for _, f := range flags {
		out = append(out, f+1) // want `unless it often gets more than that`
	}
	return out
}

func same[T any](v T) T { return v }

func oneMore() int { return len(append(same(throughGeneric(nil)), 0)) }

// Its cost is part of that of the next, which must stay small enough.
func twice(flags []flag) []flag {
	var out []flag
	for _, f := range flags {
		out = append(out, 2*f) // want `unless the function or its caller must stay small enough to be inlined`
	}
	return out
}

func countDoubled(flags []flag) *int { return new(len(twice(flags))) }

func window(words []string) int {
	last := map[int]string{}
	forget := func(i int) { delete(last, i-2) }
	for i, w := range words {
		last[i] = w // want `unless other code deletes from last meanwhile`
		forget(i)
	}
	return len(last)
}

// Either reservation leaves it small enough to be inlined, and both do not.
func sides(xs []uint64) ([]uint64, []uint64) {
	var low, high []uint64
	for _, x := range xs {
		low = append(low, x&1+x&2+x&4+x&256+x&512)    // want `make\(\[\]uint64, 0, len\(xs\)\) \} \(`
		high = append(high, x&8+x&16+x&32+x&64+x&128) // want `unless the function or its caller must stay small enough to be inlined`
	}
	return low, high
}

type (
	row    int8
	sent   int8
	boxed  int8
	method int8
	chain  []method
)

func rowOf(xs []row) []row {
	out := []row{}
	for _, x := range xs {
		out = append(out, x+1) // want `unless it often gets more than that`
	}
	return out
}

func toSend(xs []sent) []sent {
	out := []sent{}
	for _, x := range xs {
		out = append(out, x+1) // want `unless it often gets more than that`
	}
	return out
}

func toBox(xs []boxed) []boxed {
	out := []boxed{}
	for _, x := range xs {
		out = append(out, x+1) // want `unless it often gets more than that`
	}
	return out
}

func toReceive(xs []method) []method {
	out := []method{}
	for _, x := range xs {
		out = append(out, x+1) // want `unless it often gets more than that`
	}
	return out
}

func (c chain) end() chain { return append(c, 0) }

func ways(ch chan []sent) {
	for _, r := range [][]row{rowOf(nil)} {
		discard(append(r, 0))
	}
	ch <- toSend(nil)
	var v any = toBox(nil)
	if b, ok := v.([]boxed); ok {
		discard(append(b, 0), append(<-ch, 0), chain(toReceive(nil)).end())
	}
}

func discard(...any) {}

type rank int8

func addRank(ranks []rank) []rank { return append(ranks, 1) }

func throughFuncValue(all []rank) []rank {
	out := []rank{}
	for _, r := range all {
		out = append(out, r+1) // want `unless it often gets more than that`
	}
	add := addRank
	return add(out)
}

type Set map[string]bool

//go:noinline
func (s Set) Lines() []byte {
	lines := [][]byte{}
	for name := range s {
		lines = append(lines, []byte(name)) // want `create it with make\(\[\]\[\]byte, 0, [^;]*\) \(`
	}
	return bytes.Join(lines, nil)
}

func returnedByLiteral(flags []flag) {
	out := []flag{}
	for _, f := range flags {
		out = append(out, f+1) // want `unless it often gets more than that`
	}
	discard(append(func() []flag { return out }(), 0))
}

// The map cannot move down to where its size is known, so there is nothing to advise.
func positions(next func() []string) map[int]string {
	at := map[int]string{} // by position
	for i, w := range next() {
		at[i] = w // want `a known number of entries \(`
	}
	return at
}

func untilLimit(limit *int, step func()) int {
	var out []int
	for i := 0; i < *limit; i++ {
		step()
		out = append(out, i) // want `unless \*limit changes`
	}
	return len(fmt.Sprint(out))
}
