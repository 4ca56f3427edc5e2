package calls

func Asserted() int {
	name, _ := someAccount.Field(0).Interface().(string)
	return len(name)
}

func NotAsserted() bool {
	_, ok := someAccount.Interface().(error)
	return ok
}
