package layout

import (
	"encoding/binary"
	"io"
	"sync/atomic"
	"unsafe"
)

type entry struct {
	live  bool
	key   int64
	dirty bool
}

func entries(keys []int64) []entry {
	all := make([]entry, 0, len(keys))
	for _, key := range keys {
		all = append(all, entry{key: key}) // want `entry takes 24 B instead of 16 on every iteration because its fields leave gaps; declare live and dirty last, from wide to narrow, if no literal or output depends on their order \(layout/padding\)`
	}
	return all
}

type node struct {
	red         bool
	left, right *node
	leaf        bool
	key         int64
}

func newNode() *node { return new(node) } // want `node takes 48 B instead of 32`

type marked struct {
	key  int64
	mark struct{}
}

func marks(n int) []marked { return make([]marked, n) } // want `declare mark first`

// sameClass shrinks from 48 to 40 bytes, which the allocator rounds up again.
type sameClass struct {
	a bool
	b [4]int64
	c bool
}

func newSameClass() *sameClass { return &sameClass{} }

type local struct {
	a bool
	b int64
	c bool
}

func onStack() int64 {
	l := &local{b: 1}
	return l.b
}

type (
	encoded struct {
		A uint8
		B uint64
		C uint8
	}
	measured struct {
		a bool
		b int64
		c bool
	}
	counted struct {
		a bool
		n int64
		c bool
	}
	padded struct {
		a bool
		b int64
		_ [1]byte
	}
	tagged struct {
		A bool `json:"a"`
		B int64
		C bool
	}
	//perflint:ignore layout the order follows the specification
	ignored struct {
		a bool
		b int64
		c bool
	}
	converted struct {
		live  bool
		key   uint64
		dirty bool
	}
	twin struct {
		live  bool
		key   uint64
		dirty bool
	}
)

func fixed(w io.Writer, n int) []any {
	es, cs := make([]encoded, n), make([]counted, n)
	binary.Write(w, binary.BigEndian, es)
	atomic.AddInt64(&cs[0].n, 1)
	return []any{
		make([]measured, n), unsafe.Offsetof(measured{}.b), make([]padded, n), make([]tagged, n),
		make([]ignored, n), make([]converted, n), twin(converted{}),
	}
}
