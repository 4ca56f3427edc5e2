package incremental

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
)

// A key stands for a survey.Table and a key in it.
type key [8]byte

func keyOf(table, name string) key {
	text := make([]byte, 0, 256)
	sum := sha256.Sum256(append(append(append(text, table...), 0), name...))
	return key(sum[:])
}

// A note is an entry of a survey.Table.
type note struct {
	key    key
	offset int // from the start of its Decl
	value  []byte
}

// notes are those of one Decl. A large package has a hundred thousand and is asked for few, so they
// stay encoded.
type notes []byte

func (ns notes) with(n note) notes {
	ns = binary.AppendUvarint(append(ns, n.key[:]...), uint64(len(n.value)))
	return binary.LittleEndian.AppendUint32(append(ns, n.value...), uint32(n.offset))
}

// cut returns the first note and the rest.
func (ns notes) cut() (first note, rest notes) {
	first.key, ns = key(ns), ns[len(first.key):]
	length, size := binary.Uvarint(ns)
	first.value, ns = ns[size:][:length], ns[size:][length:]
	first.offset = int(binary.LittleEndian.Uint32(ns))
	return first, ns[4:]
}

func (ns notes) all() iter.Seq[note] {
	return func(yield func(note) bool) {
		for n := (note{}); len(ns) > 0; {
			if n, ns = ns.cut(); !yield(n) {
				return
			}
		}
	}
}

// A noteIndex finds the notes of some files by key. It only chains them by hash: filling a map would
// take longer than the analysis.
type noteIndex struct {
	decls []located
	heads []int32 // by hash, 1 + the index of a link
	links []link
}

type link struct{ decl, start, next int32 }

func indexNotes(files []*File) *noteIndex {
	const usualSize = 24 // of a note
	x, size := &noteIndex{decls: make([]located, 0, (&Record{Files: files}).Size())}, 0
	for i, f := range files {
		for _, d := range f.Decls {
			x.decls, size = append(x.decls, located{d, i}), size+len(d.Notes)
		}
	}
	x.heads, x.links = make([]int32, size/usualSize/2+1), make([]link, 0, size/usualSize)
	for i, d := range x.decls {
		for n, rest := (note{}), d.Notes; len(rest) > 0; {
			start := len(d.Notes) - len(rest)
			n, rest = rest.cut()
			head := x.head(n.key)
			x.links = append(x.links, link{int32(i), int32(start), *head})
			*head = int32(len(x.links))
		}
	}
	return x
}

func (x *noteIndex) head(k key) *int32 {
	return &x.heads[binary.LittleEndian.Uint32(k[:])%uint32(len(x.heads))]
}

// under visits the notes under a key, each with its Decl.
func (x *noteIndex) under(k key) iter.Seq2[located, note] {
	return func(yield func(located, note) bool) {
		for i := *x.head(k); i != 0; i = x.links[i-1].next {
			d := x.decls[x.links[i-1].decl]
			if n, _ := d.Notes[x.links[i-1].start:].cut(); n.key == k && !yield(d, n) {
				return
			}
		}
	}
}
