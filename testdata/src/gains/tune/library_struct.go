package tune

import "encoding/json"

func KnownKeys() []byte {
	fields := map[string]any{"level": words[0], "msg": words[1]}
	text, _ := json.Marshal(fields)
	return text
}
