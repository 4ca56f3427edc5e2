package calls

import "encoding/base64"

var inBase64 = base64.StdEncoding.EncodeToString(make([]byte, 48))

func FromBase64() int {
	raw, _ := base64.StdEncoding.DecodeString(inBase64)
	return len(raw)
}

func ToBase64() string {
	return "key=" + base64.StdEncoding.EncodeToString(entry[:48])
}
