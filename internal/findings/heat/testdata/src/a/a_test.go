package a

import "testing"

func BenchmarkMeasured(b *testing.B) {
	for range table {
		tested()
	}
	for b.Loop() {
		is("cold test loop")
		measured()
	}
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			parallel()
		}
	})
}
