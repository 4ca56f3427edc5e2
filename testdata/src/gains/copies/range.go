package copies

func RangeOver1KiB() (n int64) {
	for _, r := range records {
		n += r.marks[r.id]
	}
	return n
}
