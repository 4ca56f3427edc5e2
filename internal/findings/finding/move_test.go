package finding

import (
	"reflect"
	"testing"
)

// spansIn returns every Span that v holds, after giving each slice and pointer something to hold.
func spansIn(v reflect.Value) (spans []*Span) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return spansIn(v.Elem())
	case reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		return spansIn(v.Index(0))
	case reflect.Struct:
		if span, ok := v.Addr().Interface().(*Span); ok {
			return []*Span{span}
		}
		for i := range v.NumField() {
			spans = append(spans, spansIn(v.Field(i))...)
		}
	}
	return spans
}

// A span that Moved forgets would go stale after an edit above it.
func TestMovedMapsEverySpanOfACopy(t *testing.T) {
	var f Finding
	before := spansIn(reflect.ValueOf(&f))
	moved := f.Moved(0, func(Span) Span { return Span{File: "moved"} }, func(e Edit) Edit { return e })
	for i, span := range spansIn(reflect.ValueOf(&moved)) {
		if span.File != "moved" || before[i].File != "" {
			t.Errorf("span %d is %v, and in the original %v", i, span, before[i])
		}
	}
}
