package layout

type entry struct {
	live  bool
	key   int64
	dirty bool
}

var size, entries = 10000, []entry(nil)

func Allocate10000() int {
	entries = make([]entry, size)
	return len(entries)
}

var from, to = make([]entry, 10000), make([]entry, 10000)

func Copy10000() int { return copy(to, from) }
