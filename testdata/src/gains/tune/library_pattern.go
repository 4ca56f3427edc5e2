package tune

import "regexp"

var wordPattern = regexp.MustCompile(`[^,]+`)

func ScannedByHand() (n int) {
	for _, word := range wordPattern.FindAllString(line, -1) {
		n += len(word)
	}
	return n
}
