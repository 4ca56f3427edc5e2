//go:build go1.23

package old

import "strings"

func count(s string) (n int) {
	for _, part := range strings.Split(s, ",") { // SplitSeq came with Go 1.24.
		n += len(part)
	}
	return n
}
