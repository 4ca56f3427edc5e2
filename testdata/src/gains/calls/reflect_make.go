package calls

import "reflect"

func NewCodes() int {
	codes := someAccount.Field(1)
	codes.Set(reflect.MakeSlice(codes.Type(), 4, 4))
	return codes.Len()
}
