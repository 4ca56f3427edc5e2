package calls

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
)

var data = []byte(line)

func OneShot() bool {
	h := sha256.New()
	h.Write(data)
	return bytes.Equal(h.Sum(nil), data)
}

func TwoWrites() bool {
	h := sha1.New()
	h.Write(data)
	h.Write(data)
	return bytes.Equal(h.Sum(nil), data)
}

func Appended() int {
	h := sha512.New()
	return len(append(spare, h.Sum(nil)...))
}
