package format

import "fmt"

var spare = make([]byte, 0, 64)

func Appendf() []byte {
	b := spare
	b = fmt.Appendf(b, "%s:%d", name, id)
	return b
}
