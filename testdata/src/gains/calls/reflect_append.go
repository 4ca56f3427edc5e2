package calls

import "reflect"

func TenCodes() int {
	codes := someAccount.Field(1)
	codes.SetZero()
	for range 10 {
		codes.Set(reflect.Append(codes, someCode))
	}
	return codes.Len()
}
