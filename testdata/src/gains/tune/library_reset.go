package tune

import (
	"io"
	"strings"
)

func Reset() int {
	r := strings.NewReader(line)
	r.Seek(1, io.SeekStart)
	return unknown.Read(r)
}
