package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
)

// errMismatch says that data is not the encoding of a value of the given type.
var errMismatch = errors.New("the data does not fit its type")

// Decode is the inverse of Encode, but empty slices and maps are nil. Slices of bytes share data.
func Decode(data []byte, pointer any) error {
	d := decoder{data: data}
	d.strings = make([]string, 1, 1+d.length())
	d.text = string(d.bytes(d.length()))
	v := reflect.ValueOf(pointer).Elem()
	v.SetZero()
	if d.value(v); d.failed || len(d.data) > 0 {
		return errMismatch
	}
	return nil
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

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		zigzag := d.number()
		v.SetInt(int64(zigzag>>1) ^ -int64(zigzag&1))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(d.number())
	case reflect.Float32, reflect.Float64:
		v.SetFloat(math.Float64frombits(d.number()))
	case reflect.String:
		v.SetString(d.string())
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		}
	case reflect.Slice:
		if n := d.length(); n > 0 && holdsBytes(v) {
			v.SetBytes(d.bytes(n))
		} else if n > 0 {
			v.Grow(n)
			v.SetLen(n)
			v.SetCap(n)
			d.elements(v)
		}
	case reflect.Array:
		if n := d.length(); holdsBytes(v) {
			copy(v.Bytes(), d.bytes(n))
		} else {
			d.elements(v)
		}
	case reflect.Map:
		d.entries(v, d.length())
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				d.value(field)
			}
		}
	}
}

func (d *decoder) elements(v reflect.Value) {
	if v.Type() == reflect.TypeFor[[]string]() { // the commonest, so without reflection
		names, _ := reflect.TypeAssert[[]string](v)
		for i := range names {
			names[i] = d.string()
		}
		return
	}
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}

func (d *decoder) entries(v reflect.Value, n int) {
	if n == 0 {
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), n))
	for range n {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		key.SetString(d.string())
		d.value(value)
		v.SetMapIndex(key, value)
	}
}
