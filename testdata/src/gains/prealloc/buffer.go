package prealloc

import "bytes"

func OnlyString() string {
	var buf bytes.Buffer
	for _, w := range words {
		buf.WriteString(w)
		buf.WriteByte(';')
	}
	return buf.String()
}
