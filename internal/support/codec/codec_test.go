package codec

import (
	"bytes"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

type sample struct {
	Flag   bool
	Signed int64
	Small  uint8
	Float  float64
	Names  []string
	Data   []byte
	Hash   [4]byte
	Counts map[string]int
	Next   *struct{ Name string }
}

func TestRoundTrip(t *testing.T) {
	holds := func(in sample) bool {
		in.Names, in.Data = append(in.Names, "twice", "", "twice"), append(in.Data, 0)
		in.Counts["any"] = -1
		var out sample
		data := Encode(&in)
		return Decode(data, &out) == nil && reflect.DeepEqual(in, out) && bytes.Equal(data, Encode(&out))
	}
	if err := quick.Check(holds, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestTruncatedDataIsAnError(t *testing.T) {
	data := Encode(&sample{Names: []string{"a", "b"}, Data: []byte("data"), Counts: map[string]int{"c": 1}})
	for size := range data {
		if Decode(data[:size], new(sample)) == nil {
			t.Errorf("%d of %d bytes were accepted", size, len(data))
		}
	}
}

func TestUnexportedFieldsAreLeftOut(t *testing.T) {
	type pair struct{ Kept, dropped int }
	out := pair{3, 4}
	if err := Decode(Encode(&pair{1, 2}), &out); err != nil || out != (pair{Kept: 1}) {
		t.Errorf("got %v, %v", out, err)
	}
}
