package tune

import "bytes"

//go:noinline
func writeWord(b *bytes.Buffer, word string) { b.WriteString(word) }

func Parameter() int {
	b := new(bytes.Buffer)
	for range 10 {
		writeWord(b, line)
	}
	return b.Len()
}
