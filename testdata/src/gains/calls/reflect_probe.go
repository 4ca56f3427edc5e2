package calls

import "reflect"

func Probed() bool {
	_, ok := reflect.New(someAccount.Type()).Interface().(error)
	return ok
}
