// Package codec encodes plain data for the cache.
//
// It does the job of encoding/gob for a reader that is the same program as the writer. That lets it
// leave out the types, write each distinct string once, and decode strings and bytes without
// copying them one by one. A run after an edit spends most of its time on such data.
package codec

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Encode returns the deterministic encoding of what pointer points to. That may hold no interface,
// function, channel or cycle, and maps must have string keys. Unexported fields are left out.
func Encode(pointer any) []byte {
	e := encoders.Get().(*encoder)
	v := reflect.ValueOf(pointer)
	e.value(layoutOf(v.Type().Elem()), v.UnsafePointer())
	sizes := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(e.numbers))), uint64(len(e.text)))
	encoded := slices.Concat(sizes, e.text, e.data)
	const small = 256 // strings: clearing a larger map would slow down each later use
	if len(e.numbers) <= small {
		clear(e.numbers)
		e.data, e.text = e.data[:0], e.text[:0]
		encoders.Put(e)
	}
	return encoded
}

type encoder struct {
	data, text []byte
	numbers    map[string]int // of the strings in text, from 1
}

var encoders = sync.Pool{New: func() any { return &encoder{numbers: map[string]int{}} }}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) value(l *layout, base unsafe.Pointer) {
	e.data = roomy(e.data)
	for i := range l.parts {
		p := &l.parts[i]
		switch at := unsafe.Add(base, p.offset); p.kind {
		case rawKind:
			e.data = append(e.data, unsafe.Slice((*byte)(at), p.size)...)
		case wordKind:
			e.data = binary.AppendVarint(e.data, *(*int64)(at))
		case stringKind:
			e.string(*(*string)(at))
		case bytesKind:
			e.number(len(*(*[]byte)(at)))
			e.data = append(e.data, *(*[]byte)(at)...)
		case stringsKind, sliceKind:
			elements := *(*[]byte)(at) // for its start and length only
			e.number(len(elements))
			for i := range uintptr(len(elements)) {
				element := p.element()
				e.value(element, unsafe.Add(unsafe.Pointer(unsafe.SliceData(elements)), i*element.size))
			}
		case pointerKind:
			target := *(*unsafe.Pointer)(at)
			if e.flag(target != nil); target != nil {
				e.value(p.element(), target)
			}
		case mapKind:
			e.entries(p, reflect.NewAt(p.typ, at).Elem())
		}
	}
}

// roomy doubles the capacity of a buffer that is nearly full, where append would add a quarter.
func roomy(buffer []byte) []byte {
	if cap(buffer)-len(buffer) < len(buffer)/16 {
		return slices.Grow(buffer, len(buffer))
	}
	return buffer
}

func (e *encoder) entries(p *part, m reflect.Value) {
	e.number(m.Len())
	keys, value := m.MapKeys(), reflect.New(p.typ.Elem())
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		e.string(key.String())
		value.Elem().Set(m.MapIndex(key))
		e.value(p.element(), value.UnsafePointer())
	}
}

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

// string writes the number of s. The first time, its length follows.
func (e *encoder) string(s string) {
	if s == "" {
		e.number(0)
		return
	}
	n, known := e.numbers[s]
	if known {
		e.number(n)
		return
	}
	n = len(e.numbers) + 1
	e.numbers[s], e.text = n, append(roomy(e.text), s...)
	e.number(n)
	e.number(len(s))
}
