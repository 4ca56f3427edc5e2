package prealloc

import (
	"bytes"
	"fmt"
)

func OnlyString() string {
	var buf bytes.Buffer
	buf.WriteString(sentence)
	if len(words) > 3 {
		fmt.Fprint(&buf, name)
	}
	return buf.String()
}
