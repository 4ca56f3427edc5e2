package tune

//go:noinline
func commas(s string) []int {
	at := make([]int, 0, len(s))
	for i := range len(s) {
		if s[i] == ',' {
			at = append(at, i)
		}
	}
	return at
}

func RangedOver() (sum int) {
	for _, i := range commas(line) {
		sum += i
	}
	return sum
}
