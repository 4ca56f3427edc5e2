package layout

type entry struct {
	live  bool
	key   int64
	dirty bool
}

var (
	size    = 10000
	entries []entry
)

func Fill10000() int {
	entries = make([]entry, size)
	for i := range entries {
		entries[i] = entry{key: int64(i)}
	}
	return len(entries)
}
