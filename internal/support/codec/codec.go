// Package codec encodes plain data for the cache.
//
// It does the job of encoding/gob for a reader that is the same program as the writer. That lets it
// leave out the types, write each distinct string once, and decode strings and bytes without
// copying them one by one. A run after an edit spends most of its time on such data.
package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Encode returns the deterministic encoding of what pointer points to. That may hold no interface,
// function, channel or cycle, and maps must have string keys. Unexported fields are left out.
func Encode(pointer any) []byte {
	e := encoder{numbers: map[string]int{"": 0}}
	e.value(reflect.ValueOf(pointer).Elem())
	sizes := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(e.numbers)-1)), uint64(len(e.text)))
	return slices.Concat(sizes, e.text, e.data)
}

type encoder struct {
	data, text []byte
	numbers    map[string]int // of the strings in text
}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		e.flag(v.Bool())
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		e.data = binary.AppendVarint(e.data, v.Int())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		e.data = binary.AppendUvarint(e.data, v.Uint())
	case reflect.Float32, reflect.Float64:
		e.data = binary.AppendUvarint(e.data, math.Float64bits(v.Float()))
	case reflect.String:
		e.string(v.String())
	case reflect.Pointer:
		if e.flag(!v.IsNil()); !v.IsNil() {
			e.value(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		e.number(v.Len())
		if holdsBytes(v) {
			if v.Kind() == reflect.Array && !v.CanAddr() { // as in a map
				addressable := reflect.New(v.Type()).Elem()
				addressable.Set(v)
				v = addressable
			}
			e.data = append(e.data, v.Bytes()...)
			return
		}
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case reflect.Map:
		e.number(v.Len())
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			e.string(key.String())
			e.value(v.MapIndex(key))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				e.value(field)
			}
		}
	default:
		panic(fmt.Sprintf("codec cannot encode %v", v.Type()))
	}
}

func holdsBytes(v reflect.Value) bool { return v.Type().Elem().Kind() == reflect.Uint8 }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

// string writes the number of s. The first time, its length follows.
func (e *encoder) string(s string) {
	n, known := e.numbers[s]
	if known {
		e.number(n)
		return
	}
	n = len(e.numbers)
	e.numbers[s], e.text = n, append(e.text, s...)
	e.number(n)
	e.number(len(s))
}
