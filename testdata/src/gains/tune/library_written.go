package tune

import (
	"bytes"
	"strings"
)

var page = bytes.NewBuffer(make([]byte, 0, 256))

func WrittenPieces() int {
	page.Reset()
	page.WriteString(strings.ReplaceAll(line, ",", ", "))
	return page.Len()
}
