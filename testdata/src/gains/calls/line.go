package calls

import (
	"bufio"
	"bytes"
)

var (
	lines  bytes.Reader
	reader = bufio.NewReader(&lines)
)

func FirstWord() int {
	lines.Reset(data)
	reader.Reset(&lines)
	word, _ := reader.ReadString(',')
	return len(word)
}
