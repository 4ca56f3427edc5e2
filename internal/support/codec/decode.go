package codec

import (
	"encoding/binary"
	"errors"
	"reflect"
	"unsafe"
)

// errMismatch says that data is not the encoding of a value of the given type.
var errMismatch = errors.New("the data does not fit its type")

// Decode is the inverse of Encode, but empty slices and maps are nil. Strings and slices of bytes
// share data, which must not change.
func Decode(data []byte, pointer any) error {
	d := decoder{data: data}
	d.strings = make([]string, 1, 1+d.length())
	text := d.bytes(d.length())
	d.text = unsafe.String(unsafe.SliceData(text), len(text))
	v := reflect.ValueOf(pointer)
	v.Elem().SetZero()
	if d.value(layoutOf(v.Type().Elem()), v.UnsafePointer()); d.failed || len(d.data) > 0 {
		return errMismatch
	}
	return nil
}

// MustDecode is Decode for data that is known to be sound, as by a checksum around it.
func MustDecode(data []byte, pointer any) {
	if err := Decode(data, pointer); err != nil {
		panic(err)
	}
}

type decoder struct {
	data    []byte
	text    string // of the strings to come
	strings []string
	failed  bool
}

func (d *decoder) fail() { d.data, d.failed = nil, true }

func (d *decoder) number() uint64 {
	if len(d.data) > 0 && d.data[0] < 0x80 {
		n := d.data[0]
		d.data = d.data[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return n
}

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.data)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) bytes(n int) (b []byte) {
	b, d.data = d.data[:n:n], d.data[n:]
	return b
}

func (d *decoder) string() string {
	n := d.number()
	if n < uint64(len(d.strings)) {
		return d.strings[n]
	}
	size := d.number()
	if size > uint64(len(d.text)) {
		d.fail()
		return ""
	}
	s := d.text[:size]
	d.strings, d.text = append(d.strings, s), d.text[size:]
	return s
}

// value fills a zero value.
func (d *decoder) value(l *layout, base unsafe.Pointer) {
	for i := range l.parts {
		p := &l.parts[i]
		at := unsafe.Add(base, p.offset)
		if p.kind == rawKind {
			d.raw(unsafe.Slice((*byte)(at), p.size))
			continue
		}
		if len(d.data) > 0 && d.data[0] == 0 { // so it is for the zero value of any other kind
			d.data = d.data[1:]
			continue
		}
		switch p.kind {
		case wordKind:
			zigzag := d.number()
			*(*int64)(at) = int64(zigzag>>1) ^ -int64(zigzag&1)
		case stringKind:
			*(*string)(at) = d.string()
		case bytesKind:
			*(*[]byte)(at) = d.bytes(d.length())
		case stringsKind: // the commonest slice, so without reflection
			names := make([]string, d.length())
			for i := range names {
				names[i] = d.string()
			}
			*(*[]string)(at) = names
		case sliceKind:
			d.elements(p, reflect.NewAt(p.typ, at).Elem())
		case pointerKind:
			if d.number() != 0 {
				target := reflect.New(p.typ.Elem()).UnsafePointer()
				*(*unsafe.Pointer)(at) = target
				d.value(p.element(), target)
			}
		case mapKind:
			d.entries(p, reflect.NewAt(p.typ, at).Elem())
		}
	}
}

func (d *decoder) raw(into []byte) {
	if len(into) > len(d.data) {
		d.fail()
		return
	}
	d.data = d.data[copy(into, d.data):]
}

func (d *decoder) elements(p *part, slice reflect.Value) {
	n, element := d.length(), p.element()
	slice.Grow(n)
	slice.SetLen(n)
	slice.SetCap(n)
	for i := range uintptr(n) {
		d.value(element, unsafe.Add(slice.UnsafePointer(), i*element.size))
	}
}

func (d *decoder) entries(p *part, m reflect.Value) {
	n := d.length()
	m.Set(reflect.MakeMapWithSize(p.typ, n))
	key, value := reflect.New(p.typ.Key()).Elem(), reflect.New(p.typ.Elem())
	for range n {
		key.SetString(d.string())
		value.Elem().SetZero()
		d.value(p.element(), value.UnsafePointer())
		m.SetMapIndex(key, value.Elem())
	}
}
