package calls

import (
	"bytes"
	"encoding/json"
)

func InMemory() int {
	var fields struct{ Count int }
	json.NewDecoder(bytes.NewReader(order)).Decode(&fields)
	return fields.Count
}
