package tune

var spans = make([][]int, len(words))

//go:noinline
func bounds(word string) []int { return []int{0, len(word)} }

func KeptSlices() []int {
	for i, word := range words {
		spans[i] = bounds(word)
	}
	return spans[3]
}
