package copies

func Search4KiB() int {
	for i, n := range table {
		if n != 0 {
			return i
		}
	}
	return -1
}
