//go:build go1.21

package old

import (
	"bytes"
	. "fmt"
)

func hexadecimal(b *bytes.Buffer, data []byte) {
	Fprintf(b, "%x", data) // want `hex.EncodeToString`
}
