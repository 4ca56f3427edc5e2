package tune

import "encoding/json"

var quotedWord = []byte(`"alpha"`)

func Unquoted() (s string) {
	json.Unmarshal(quotedWord, &s)
	return s
}

func Quoted() []byte {
	b, _ := json.Marshal(line)
	return b
}
