//go:build go1.23

package old

import "strings"

// SplitSeq came with Go 1.24.
func count(s string) (n int) {
	for _, part := range strings.Split(s, ",") { // want `take one part at a time with strings.Cut`
		n += len(part)
	}
	return n
}

func countAgain(s string) (n int) {
	for _, s := range strings.Split(s, ",") { // want `take one part at a time with strings.Cut`
		n += len(s)
	}
	return n
}
