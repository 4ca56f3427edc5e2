package prealloc

import "bytes"

func OnlyString() string {
	var buf bytes.Buffer
	buf.WriteString(sentence)
	buf.WriteByte(';')
	return buf.String()
}
