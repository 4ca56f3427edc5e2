package eager

import "strconv"

func eitherPanics(words []string, ints []int) int {
	return len(words[1] + strconv.Itoa(ints[2])) // want `if the length follows from the operands`
}

// The make panics for a short xs, whether or not w is used.
func mayNotFit(xs []int, n int) []int {
	w := make([]int, 4, len(xs)) // want `unless building it can panic`
	if n < 2 {
		return nil
	}
	return w
}
