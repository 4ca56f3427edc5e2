package format

import "slices"

var words = slices.Repeat([]string{"word"}, 50)

func FiftyWords() string {
	s := ""
	for _, w := range words {
		s += w + " "
	}
	return s
}
