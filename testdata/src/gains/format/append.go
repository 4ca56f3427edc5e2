package format

import "fmt"

var spare = make([]byte, 0, 64)

//go:noinline
func Appendf() []byte {
	b := make([]byte, 0, 64)
	b = fmt.Appendf(b, "%s:%d", name, id)
	return b
}

func AppendedAnyVerbs() []byte {
	b := spare
	return append(b, fmt.Sprintf("%+d", id)...)
}
