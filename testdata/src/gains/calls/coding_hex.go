package calls

import "encoding/hex"

var inHex = hex.EncodeToString(make([]byte, 48))

func FromHex() int {
	raw, _ := hex.DecodeString(inHex)
	return len(raw)
}

func ToHex() string {
	return "key=" + hex.EncodeToString(entry[:48])
}
