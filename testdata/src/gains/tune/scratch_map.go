package tune

import (
	"fmt"
	"io"
)

func Fields() int {
	fields := make(map[string]int, len(words))
	for i, word := range words {
		fields[word] = i
	}
	n, _ := fmt.Fprint(io.Discard, fields)
	return n
}
