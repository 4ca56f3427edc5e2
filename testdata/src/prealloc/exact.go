package prealloc

import (
	"bytes"
	"strings"
)

// A wide rune may become one byte.
func masked(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r < 128 {
			b.WriteRune(r) // want `first call b.Grow, if the length can be estimated`
		} else {
			b.WriteByte('_')
		}
	}
	return b.String()
}

func flippedLine(text []byte) []byte {
	var buf bytes.Buffer
	for _, c := range text {
		buf.WriteByte(c ^ 1) // want `unless its Bytes are appended to`
	}
	return append(buf.Bytes(), '\n')
}

func flippedText(text []byte) []byte {
	var buf bytes.Buffer
	for _, c := range text {
		buf.WriteByte(c ^ 1) // want `unless its Bytes are appended to`
	}
	return buf.Bytes()
}

func appendsToResult(text []byte) []byte { return append(flippedText(text), '\n') }

// An exact reservation would make the later one double it.
func grownLater(dir, name string) string {
	var b strings.Builder
	b.WriteString(dir)
	b.Grow(len(name) + 16)
	b.WriteString(name)
	return b.String()
}
