package escape

import (
	"bufio"
	"io"
	"iter"
	"strconv"
)

//go:noinline
func MayNotRun(w io.Writer, xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `^buf \(8 B\) moves to the heap on every iteration because it is passed to io.Writer.Write; allocate it on the first iteration and reuse it \(escape/variable\)$`
		buf[x%8] = x
		w.Write(buf[:])
	}
}

func Endless(r io.Reader) {
	for {
		var buf [4]byte // want `declare it before the loop and clear it`
		if _, err := io.ReadFull(r, buf[:]); err != nil {
			return
		}
	}
}

type digest struct {
	sum  [20]byte
	kind string
}

//go:noinline
func (d *digest) fill(r io.Reader) { io.ReadFull(r, d.sum[:]) }

var last *digest

//go:noinline
func (d *digest) fillAndKeep(r io.Reader) {
	io.ReadFull(r, d.sum[:])
	last = d
}

func ThroughCallees(r *bufio.Reader, n int) (all []digest) {
	for range n {
		d := digest{kind: "sha1"} // want `passed to digest.fill; allocate it on the first iteration`
		d.fill(r)
		all = append(all, d)
	}
	for range n {
		var kept digest // want `passed to digest.fillAndKeep.*, if `
		kept.fillAndKeep(r)
	}
	return all
}

//go:noinline
func Pooled(w io.Writer, n int64) {
	var buf [32]byte // want `; reuse one from a sync.Pool, if no callee keeps it`
	w.Write(strconv.AppendInt(buf[:0], n, 10))
}

//go:noinline
func PooledSlice(w io.Writer, n int64) {
	b := make([]byte, 0, 64) // want `; reuse one from a sync.Pool, if no callee keeps it`
	b = strconv.AppendInt(b, n, 10)
	w.Write(b)
}

//go:noinline
func SliceInLoop(r io.Reader, n int) {
	for range n {
		header := make([]byte, 4) // want `; allocate it on the first iteration and reuse it \(escape/literal`
		r.Read(header)
	}
}

// The rest have no fix.

// A pool is slower than so small an allocation.
//
//go:noinline
func Tiny(w io.Writer) {
	var buf [8]byte // want `Write \(`
	w.Write(buf[:])
}

// A caller that inlines it may know the writer.
func Inlined(w io.Writer) {
	var buf [32]byte // want `, if no callee keeps it`
	w.Write(buf[:])
}

// Before the loop the name is taken.
//
//go:noinline
func Shadowing(w io.Writer, buf []byte) {
	for _, x := range buf {
		var buf [8]byte // want `if no callee keeps it`
		buf[0] = x
		w.Write(buf[:])
	}
}

// A deferred call reads the array after later iterations have written it.
//
//go:noinline
func Deferred(w io.Writer, xs []byte) {
	for _, x := range xs {
		var buf [8]byte // want `escape/variable`
		buf[0] = x
		defer w.Write(buf[:]) // want `escape/closure`
	}
}

// Only the methods of package io come with its contract.
//
//go:noinline
func OtherWrite(w interface{ Write([]byte) }, n int) {
	for range n {
		var buf [8]byte // want `if no callee keeps it`
		w.Write(buf[:])
	}
}

// The loop over the values reads a snapshot.
//
//go:noinline
func Snapshot(r io.Reader, n int) {
	for i := range n {
		total += i
		var buf [8]byte // want `if no callee keeps it`
		for _, b := range buf {
			r.Read(buf[:])
			total += int(b)
		}
	}
}

// The pointer would move to the heap, even if nothing is yielded.
//
//go:noinline
func OverFunction(w io.Writer, seq iter.Seq[int]) {
	for range seq { // want `escape/closure`
		var buf [32]byte // want `if no callee keeps it`
		w.Write(buf[:])
	}
}

// What is deferred first would read the array after it is back in the pool.
func DeferredFirst(w io.Writer) {
	var sent []byte
	defer func() { total = int(sent[0]) }()
	var buf [32]byte // want `if no callee keeps it`
	sent = buf[:]
	w.Write(sent)
}

// The callee may hand the slice back, and a callback may keep what it gets.
func handedBack(a interface{ Append([]byte) []byte }) []byte {
	return a.Append(make([]byte, 0, 64)) // want `passed to [^;]*$`
}

func calledBack(fn func([]byte)) {
	fn(make([]byte, 64)) // want `passed to [^;]*$`
}
