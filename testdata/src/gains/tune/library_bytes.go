package tune

import "bytes"

var nul = []byte{0}

func NothingToCopy() []byte {
	return bytes.ReplaceAll(input, nul, nil)
}
