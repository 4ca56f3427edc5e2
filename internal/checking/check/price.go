package check

import "github.com/perflint/perflint/internal/findings/finding"

// Prices rank findings, so they need only be of the right order. BenchmarkPrice compares them with a machine.

// Allocating prices heap objects that have the given size in all: a cost for each object, and one
// for each byte that is cleared and collected.
func Allocating(objects int, bytes int64) finding.Price {
	return finding.Price{Nanos: 14*float64(objects) + 0.4*float64(bytes), Allocs: objects, Bytes: bytes}
}

// Copying prices one copy between cached locations.
func Copying(bytes int64) finding.Price { return finding.Price{Nanos: 0.011 * float64(bytes)} }
