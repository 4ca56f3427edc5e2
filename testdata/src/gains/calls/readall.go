package calls

import (
	"bytes"
	"io"
)

var entry = make([]byte, 64<<10)

func Entry() int { return len(readEntry(bytes.NewReader(entry), int64(len(entry)))) }

func readEntry(r io.Reader, size int64) []byte {
	body, _ := io.ReadAll(io.LimitReader(r, size))
	return body
}
