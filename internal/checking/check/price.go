package check

import "github.com/perflint/perflint/internal/findings/finding"

// Allocating prices heap objects that have the given size in all, by the figures in docs/model.md.
func Allocating(objects int, bytes int64) finding.Price {
	return finding.Price{Nanos: 14*float64(objects) + 0.4*float64(bytes), Allocs: objects, Bytes: bytes}
}

// Copying prices one copy between cached locations.
func Copying(bytes int64) finding.Price { return finding.Price{Nanos: 0.011 * float64(bytes)} }
