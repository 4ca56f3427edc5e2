package tune

//go:noinline
func upper(s string) []byte {
	b := make([]byte, len(s))
	for i := range b {
		b[i] = s[i] &^ 0x20
	}
	return b
}

var output = make([]byte, 0, 100)

func Copied() int {
	output = output[:0]
	for _, word := range words {
		output = append(output, upper(word)...)
	}
	return len(output)
}
