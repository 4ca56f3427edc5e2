package tune

import "strings"

func Builder() string {
	var b strings.Builder
	b.Grow(8)
	for _, word := range words {
		b.WriteString(word)
	}
	return b.String()
}
