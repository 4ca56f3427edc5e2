package calls

import (
	"bytes"
	"encoding/binary"
)

var (
	buffer bytes.Buffer
	size   = uint32(48213)
)

func Uint32() []byte {
	buffer.Reset()
	binary.Write(&buffer, binary.BigEndian, size)
	return buffer.Bytes()
}
