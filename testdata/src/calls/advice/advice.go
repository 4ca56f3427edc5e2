package advice

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"hash"
	"io"
	"reflect"
	"regexp"
	"sort"
	"time"
)

func assertions(v reflect.Value, t reflect.Type) any {
	_ = v.Interface().(time.Time) // want `use reflect.TypeAssert\[time.Time\]\(v\), if v is often addressable`
	_, _ = v.Interface().(*int)   // want `and the assertion often fails`
	switch v.Interface().(type) { // want `try reflect.TypeAssert for each case`
	case int:
	}
	_, _ = reflect.New(t).Interface().(error) // want `first test reflect.PointerTo\(t\).Implements`
	_ = v.Interface().(error)
	_ = v.Interface().(*int)
	_, _ = v.Addr().Interface().(error)
	_ = reflect.Value.Interface(v).(int)
	return v.Interface()
}

func maps(m, other reflect.Value, use func(reflect.Value), order sort.Interface) (kept []reflect.Value) {
	for _, key := range m.MapKeys() { // want `use MapRange, and SetIterKey .*may be addressable .*overwritten on each iteration`
		use(m.MapIndex(key)) // want `use MapRange, and SetIterValue .*may be addressable .*overwritten on each iteration`
		use(other.MapIndex(key))
	}
	for _, key := range m.MapKeys() {
		kept = append(kept, key, m.MapIndex(key))
	}
	for range m.MapKeys() { // want `use MapRange`
	}
	keys := m.MapKeys()
	use(keys[0])
	for _, key := range keys {
		use(m.MapIndex(key))
	}
	for it := m.MapRange(); it.Next(); {
		use(it.Key())       // want `use SetIterKey .*may be addressable .*overwritten on each iteration`
		value := it.Value() // want `use SetIterValue .*may be addressable .*overwritten on each iteration`
		use(value)
		kept = append(kept, it.Key())
	}
	return kept
}

func building(v, x reflect.Value, t reflect.Type, n int) reflect.Value {
	v.Set(reflect.Append(v, x)) // want `call Grow and SetLen on v`
	v.Set(reflect.Append(x, x))
	v.Set(reflect.MakeSlice(t, n, n)) // want `call SetZero, Grow and SetLen on v`
	v.Set(reflect.MakeSlice(t, 0, 0))
	longer := reflect.MakeSlice(t, n, n)
	reflect.Copy(longer, v)
	v.Set(longer)
	for range n {
		elem := reflect.New(t).Elem() // want `make one before the loop`
		x = reflect.Append(x, elem)   // want `a settable Value of its own`
		pointer := reflect.New(t)
		v.SetMapIndex(pointer.Elem(), pointer)
	}
	return reflect.Append(x, v)
}

func setting(v reflect.Value, s string, n uint32, when time.Time, p *int, x any, b bool) {
	v.Set(reflect.ValueOf(s))    // want `use v.SetString`
	v.Set(reflect.ValueOf(n))    // want `use v.SetUint`
	v.Set(reflect.ValueOf(when)) // want `assign through v.Addr\(\).Interface\(\).\(\*time.Time\)`
	v.Set(reflect.ValueOf("constant"))
	v.Set(reflect.ValueOf(p))
	v.Set(reflect.ValueOf(x))
	v.Set(reflect.ValueOf(b))
	v.Set(reflect.ValueOf(nil))
}

func contexts(ctx context.Context, a, b any) context.Context {
	ctx = context.WithValue(ctx, a, 1)
	return context.WithValue(ctx, b, 2) // want `answers both keys`
}

type custom map[string]any

func (*custom) UnmarshalJSON([]byte) error { return nil }

func decoding(data []byte, r io.Reader, m map[string]any, c custom, x any) {
	json.Unmarshal(data, &m) // want `decode into a struct`
	json.Unmarshal(data, &c)
	json.Unmarshal(data, x)
	json.NewDecoder(bytes.NewReader(data)).Decode(x) // want `use json.Unmarshal`
	json.NewDecoder(r).Decode(x)
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.UseNumber()
	strict.Decode(x)
	stream := json.NewDecoder(bytes.NewReader(data))
	for stream.Decode(x) == nil {
	}
}

func coding(s string, b []byte) (string, []byte, bool) {
	raw, _ := hex.DecodeString(s) // want `use AppendDecode`
	kept, _ := base64.StdEncoding.DecodeString(s)
	return s + base64.StdEncoding.EncodeToString(b), kept, bytes.Equal(raw, b) // want `with AppendEncode`
}

func forwarded(s string) ([]byte, error) { return hex.DecodeString(s) }

func patterns(s string, cache map[string]*regexp.Regexp) bool {
	re, _ := regexp.Compile(s)
	cache[s] = re
	return regexp.MustCompile(s).MatchString(s) || regexp.MustCompile("a+").MatchString(s) // want `bounded cache`
}

func signing(key, out []byte) (hash.Hash, []byte) {
	mac := hmac.New(sha256.New, key) // want `keep a sync.Pool`
	return hmac.New(sha256.New, key), mac.Sum(out)
}
