package tune

import "encoding/json"

func Marshalled() int {
	text, _ := json.Marshal(&words)
	return unknown.Parse(text)
}
