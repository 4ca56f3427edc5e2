package escape

func Distinct() int {
	seen := make(map[int]bool, rounds)
	for i := range rounds {
		seen[i/2] = true
	}
	return len(seen)
}
