package tune

import "reflect"

var (
	object = reflect.ValueOf(map[string]any{"id": 7})
	idKey  = reflect.ValueOf("id")
)

func KnownMap() any {
	return object.MapIndex(idKey).Interface()
}
