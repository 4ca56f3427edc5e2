package calls

import "reflect"

func SetName() int {
	someAccount.Field(0).Set(reflect.ValueOf(accountName))
	return someAccount.Field(0).Len()
}

func SetSpan() int {
	span := [2]int{1, len(accountName)}
	someAccount.Field(2).Set(reflect.ValueOf(span))
	return span[1]
}
