package tune

import "reflect"

var byName any = map[string]struct{}{"alpha": {}}

func OneValue() (found int) {
	m := reflect.ValueOf(byName)
	for _, word := range words {
		key := reflect.ValueOf(word)
		if m.MapIndex(key).IsValid() {
			found++
		}
	}
	return found
}
