package convert

func Range() (sum rune) {
	for _, r := range []rune(line) {
		sum += r
	}
	return sum
}
