package prealloc

func Make100() []int {
	out := []int{}
	for _, n := range numbers {
		out = append(out, 2*n)
	}
	return out
}

func Grow100() []int {
	var out []int
	for _, n := range numbers {
		out = append(out, 2*n)
	}
	return out
}
