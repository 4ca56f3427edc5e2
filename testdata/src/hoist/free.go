package hoist

import (
	"bytes"
	"fmt"
)

// The conversion copies nothing here, and would if a variable outside the loop held it. So there is no fix.
func convertedForFree(n, k int) (total int) {
	for range n {
		var buf bytes.Buffer
		buf.Write([]byte(fmt.Sprintf("%+d", k))) // want `hoist/invariant`
		total += buf.Len()
	}
	return total
}
