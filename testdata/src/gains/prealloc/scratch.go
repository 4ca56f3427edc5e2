package prealloc

import "strings"

var sentence = "the quick brown fox jumps over the lazy dog and runs away"
var words = strings.Fields(sentence)

func Filtered() string {
	var kept []string
	for _, w := range words {
		if w != "the" {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, " ")
}

func Reversed() string {
	b := make([]byte, len(sentence))
	for i := range b {
		b[i] = sentence[len(b)-1-i]
	}
	return strings.TrimSpace(string(b))
}
