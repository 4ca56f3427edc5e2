package prealloc

import "bytes"

func OnlyString() string {
	var buf bytes.Buffer
	buf.WriteString(sentence)
	if len(words) > 3 {
		buf.WriteString(name)
	}
	return buf.String()
}
