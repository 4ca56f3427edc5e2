package prealloc

import "bytes"

func OnStack() string {
	var buf bytes.Buffer
	for _, r := range name {
		if r != ' ' {
			buf.WriteRune(r)
		}
	}
	return buf.String()
}
