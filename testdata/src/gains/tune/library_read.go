package tune

import (
	"io"
	"strings"
)

var body = new(strings.Reader)

func ReadAll() int {
	body.Reset(line)
	text, _ := io.ReadAll(body)
	return unknown.Parse(text)
}
