package copies

func Receive1KiB() (n int64) {
	for i := range records {
		n += records[i].mark()
	}
	return n
}

//go:noinline
func (r record) mark() int64 { return r.marks[r.id] }
