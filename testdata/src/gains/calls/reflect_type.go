//go:build go1.24

package calls

func TypeFirst() bool {
	_, ok := someAccount.Interface().(error)
	return ok
}
