package tune

import (
	"bytes"
	"encoding/json"
)

var (
	payload    = []byte(`{"Count":7}`)
	bodyReader = new(bytes.Reader)
	decoded    struct{ Count int }
)

func Decoded() int {
	bodyReader.Reset(payload)
	json.NewDecoder(bodyReader).Decode(&decoded)
	return decoded.Count
}
