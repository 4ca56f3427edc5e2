package calls

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

// The fix for an unstable sort rests on this, which the standard library does not document.
func TestBothSortsOrderTiesAlike(t *testing.T) {
	type item struct{ key, place int }
	var random *rand.Rand
	// The algorithm has a path of its own for each of these.
	for shape, key := range map[string]func(i, n int) int{
		"random":        func(_, n int) int { return random.IntN(n) },
		"ascending":     func(i, _ int) int { return i },
		"descending":    func(i, n int) int { return n - i },
		"nearly sorted": func(i, n int) int { return i + n*(random.IntN(100)/99) },
		"sawtooth":      func(i, _ int) int { return i % 37 },
		"organ pipe":    func(i, n int) int { return min(i, n-i) },
	} {
		random = rand.New(rand.NewPCG(1, 2))
		for range 100 {
			items, ties := make([]item, random.IntN(1<<random.IntN(12))), 1+random.IntN(20)
			for i := range items {
				items[i] = item{key(i, len(items)) / ties, i}
			}
			other := slices.Clone(items)
			sort.Slice(items, func(i, j int) bool { return items[i].key < items[j].key })
			slices.SortFunc(other, func(a, b item) int { return cmp.Compare(a.key, b.key) })
			if !slices.Equal(items, other) {
				t.Fatalf("the orders of %d %s elements differ", len(items), shape)
			}
		}
	}
}
