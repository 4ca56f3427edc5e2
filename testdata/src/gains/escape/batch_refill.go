package escape

func Refilled() (longest int) {
	var run []int
	for i := range 100 {
		longest = max(longest, len(run))
		run = []int{i, i}
	}
	return longest
}
