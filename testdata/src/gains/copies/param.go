package copies

func Pass1KiB() (n int64) {
	for i := range records {
		n += mark(records[i])
	}
	return n
}

//go:noinline
func mark(r record) int64 { return r.marks[r.id] }
