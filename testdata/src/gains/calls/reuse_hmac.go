package calls

import (
	"crypto/hmac"
	"crypto/sha256"
)

func SameKey() []byte {
	mac := hmac.New(sha256.New, entry[:32])
	mac.Write(entry[:100])
	return mac.Sum(nil)
}
