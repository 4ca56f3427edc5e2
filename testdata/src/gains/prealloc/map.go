package prealloc

func Map100() map[int]int {
	out := map[int]int{}
	for i, n := range numbers {
		out[i] = n
	}
	return out
}
