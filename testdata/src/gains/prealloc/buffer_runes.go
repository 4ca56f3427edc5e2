package prealloc

import "bytes"

func RuneByRune() string {
	var word bytes.Buffer
	for _, r := range name {
		word.WriteRune(r)
	}
	return word.String()
}
