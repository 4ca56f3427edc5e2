package copies

import (
	"encoding/json"
	"fmt"
	"io"
	"sort"
	"time"
)

type byID struct{ records []Record }

func (b byID) Len() int           { return len(b.records) }
func (b byID) Less(i, j int) bool { return b.records[i].ID < b.records[j].ID }
func (b byID) Swap(i, j int)      { b.records[i], b.records[j] = b.records[j], b.records[i] }

type wiper struct{ records []Record }

func (w *wiper) Write(p []byte) (int, error) { clear(w.records); return len(p), nil }

func writtenByOwnMethods(records []Record, w *wiper) (n int) {
	for _, r := range records {
		sort.Sort(byID{records})
		n += r.ID
	}
	for _, r := range records {
		io.WriteString(w, "x")
		n += r.ID
	}
	for i, r := range records {
		json.Unmarshal([]byte("1"), &records[i].ID)
		n += r.ID
	}
	return n
}

func writtenByLocalFunc(records []Record) (n int) {
	wipe := func(i int) { records[i].ID = 0 }
	for i, r := range records {
		wipe(i)
		n += r.ID
	}
	return n
}

func wipeFrom(records []Record) {
	if len(records) > 0 {
		wipeFrom(records[1:])
		records[0].ID = 0
	}
}

func writtenRecursively(records []Record) (n int) {
	for _, r := range records {
		wipeFrom(records)
		n += r.ID
	}
	return n
}

type shade int

func (shade) String() string { return "dark" }

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1)
}

func harmlessCallees(records []Record) (n int) {
	square := func(x int) int { return x * x }
	for _, r := range records { // want `copies/range`
		name, _ := json.Marshal(r.Name)
		n += len(name) + square(r.ID) + factorial(r.ID) + len(fmt.Sprint(shade(r.ID))) + time.Now().Year()
		n += r.ID
	}
	return n
}

func reboundByLocalFunc(records []Record) (n int) {
	drop := func() { records = nil }
	for _, r := range records { // want `copies/range`
		drop()
		n += r.ID
	}
	return n
}
