package codec

import (
	"fmt"
	"reflect"
	"sync"
)

// A layout lists the parts of a type, with its structs flattened, so that a value takes no reflection.
type layout struct {
	size  uintptr
	parts []part
}

type part struct {
	kind   kind
	offset uintptr
	typ    reflect.Type
	size   uintptr // of typ

	element func() *layout // of a pointer, slice or map; lazy, since a type may hold itself
}

type kind uint8

const (
	rawKind  kind = iota // a few bytes without pointers, stored as they are in memory
	wordKind             // 8 bytes, which often hold a small number
	stringKind
	bytesKind
	stringsKind
	sliceKind
	pointerKind
	mapKind
)

var layouts sync.Map // by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := &layout{size: t.Size()}
	l.add(t, 0)
	layouts.Store(t, l)
	return l
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	p := part{offset: offset, typ: t, size: t.Size(), element: sync.OnceValue(func() *layout { return layoutOf(t.Elem()) })}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				l.add(field.Type, offset+field.Offset)
			}
		}
		return
	case reflect.Array:
		if t.Elem().Kind() != reflect.Uint8 {
			for i := range uintptr(t.Len()) {
				l.add(t.Elem(), offset+i*t.Elem().Size())
			}
			return
		}
	case reflect.Bool, reflect.Float32, reflect.Float64,
		reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		if p.size == 8 {
			p.kind = wordKind
		}
	case reflect.String:
		p.kind = stringKind
	case reflect.Slice:
		switch t.Elem().Kind() {
		case reflect.Uint8:
			p.kind = bytesKind
		case reflect.String:
			p.kind = stringsKind
		default:
			p.kind = sliceKind
		}
	case reflect.Pointer:
		p.kind = pointerKind
	case reflect.Map:
		p.kind = mapKind
	default:
		panic(fmt.Sprintf("codec cannot encode %v", t))
	}
	l.parts = append(l.parts, p)
}
