package calls

import "strconv"

var absent string

func NoNumber() int {
	n, err := strconv.Atoi(absent)
	if err != nil {
		return -1
	}
	return n
}
