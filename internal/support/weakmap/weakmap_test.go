package weakmap

import (
	"runtime"
	"testing"
)

func TestValueLastsWhileItIsUsed(t *testing.T) {
	var m Map[int, string]
	computed := 0
	compute := func() *string { computed++; return new("value") }

	held := m.Get(1, compute)
	runtime.GC()
	if again := m.Get(1, compute); again != held || computed != 1 {
		t.Errorf("a value in use was computed %d times", computed)
	}
	runtime.GC()
	if m.Get(1, compute); computed != 2 {
		t.Errorf("an unused value was computed %d times, want 2", computed)
	}
}
