package advice

import (
	"sort"
	"time"
)

type symbol struct {
	name           string
	line           int32
	exported, used bool
}

func sortSymbols(all []symbol, times []time.Time) {
	sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })        // want `unless the slice is usually sorted already`
	sort.SliceStable(times, func(i, j int) bool { return times[j].After(times[i]) }) // want `unless the slice is usually sorted already`
}
