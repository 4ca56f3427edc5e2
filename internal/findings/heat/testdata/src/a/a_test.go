package a

import "testing"

func BenchmarkMeasured(b *testing.B) {
	for range table {
		tested()
	}
	for b.Loop() {
		is("cold loop")
		throughHelper()
	}
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			parallel()
		}
	})
}

func throughHelper() { is("cold"); measured() }

func TestTested(t *testing.T) {
	each(0, tested)
	for range table {
		tested()
	}
}

func BenchmarkVouches(b *testing.B) {
	for b.Loop() {
		simple()
		elaborate()
	}
}
