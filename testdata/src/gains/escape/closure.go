package escape

func Callback() int {
	for i := range rounds {
		unknown.Visit(func(n int) bool { return n < i })
	}
	return rounds
}
