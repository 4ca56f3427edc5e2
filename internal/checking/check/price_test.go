package check

import (
	"fmt"
	"testing"
)

var kept []byte

// BenchmarkPrice reports each price beside the time that it predicts.
func BenchmarkPrice(b *testing.B) {
	for _, size := range []int64{16, 256, 4096} {
		b.Run(fmt.Sprint("Allocating/", size), func(b *testing.B) {
			for b.Loop() {
				kept = make([]byte, size)
			}
			b.ReportMetric(Allocating(1, size).Nanos, "priced-ns/op")
		})
		b.Run(fmt.Sprint("Copying/", size), func(b *testing.B) {
			from, to := make([]byte, size), make([]byte, size)
			for b.Loop() {
				copy(to, from)
			}
			b.ReportMetric(Copying(size).Nanos, "priced-ns/op")
		})
	}
}
