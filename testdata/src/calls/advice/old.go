//go:build go1.24

package advice

import "reflect"

func beforeTypeAssert(v reflect.Value) {
	_, _ = v.Interface().(error) // want `first test v.Type\(\)`
	_ = v.Interface().(string)
	v = reflect.Zero(v.Type())
	_, _ = v.Interface().(error)
	v = v.Elem()
	_, _ = v.Interface().(error) // want `first test v.Type\(\)`
}
