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
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		items, keys := make([]item, random.IntN(1<<random.IntN(11))), 1+random.IntN(20)
		for i := range items {
			items[i] = item{random.IntN(keys), i}
		}
		other := slices.Clone(items)
		sort.Slice(items, func(i, j int) bool { return items[i].key < items[j].key })
		slices.SortFunc(other, func(a, b item) int { return cmp.Compare(a.key, b.key) })
		if !slices.Equal(items, other) {
			t.Fatalf("the orders of %d elements differ", len(items))
		}
	}
}
