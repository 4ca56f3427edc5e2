package tune

import (
	"reflect"
	"strings"
)

type tagged struct {
	Name string `key:"name,omitempty"`
}

func Tag() []string {
	t := reflect.TypeFor[tagged]()
	return strings.Split(t.Field(0).Tag.Get("key"), ",")
}
