package eager

import "strconv"

func eitherPanics(words []string, ints []int) int {
	return len(words[1] + strconv.Itoa(ints[2])) // want `if the length follows from the operands`
}
