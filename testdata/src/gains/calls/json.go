package calls

import "encoding/json"

var order = []byte(`{"item":"pencil","count":300,"colour":"green"}`)

func KnownKeys() float64 {
	var fields map[string]any
	json.Unmarshal(order, &fields)
	return fields["count"].(float64)
}
