package format

import (
	"fmt"
	"strings"
)

func ToBuilder() string {
	var b strings.Builder
	b.Grow(256)
	for range 10 {
		fmt.Fprintf(&b, "%s=%d;", name, id)
	}
	return b.String()
}
