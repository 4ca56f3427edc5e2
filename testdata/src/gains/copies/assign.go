package copies

func Assign1KiB() (n int64) {
	for i := range records {
		r := records[i]
		n += r.marks[r.id]
	}
	return n
}
