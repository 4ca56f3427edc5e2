//go:build go1.21

package old

import (
	"bytes"
	. "fmt"
	"unsafe"
)

func clone(data []byte) string {
	return Sprint(unsafe.String(&data[0], len(data))) // want `format/sprintf`
}

func hexadecimal(b *bytes.Buffer, data []byte) {
	Fprintf(b, "%x", data) // want `hex.EncodeToString`
}
