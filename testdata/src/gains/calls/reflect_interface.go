package calls

func NotAsserted() bool {
	_, ok := someAccount.Interface().(error)
	return ok
}
