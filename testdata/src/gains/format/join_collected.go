package format

import "strings"

func Collected() string {
	pairs := make([]string, 0, len(words))
	for _, w := range words {
		pairs = append(pairs, w+"="+name)
	}
	return strings.Join(pairs, ",")
}
