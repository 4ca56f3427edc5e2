package tune

import "runtime"

func Caller() bool {
	_, _, number, _ := runtime.Caller(0)
	return number > 0
}
