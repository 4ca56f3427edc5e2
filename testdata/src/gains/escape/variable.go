package escape

import "errors"

//go:noinline
func validate(r request) error {
	if r.id < 0 {
		return requestError{&r}
	}
	return nil
}

func ColdBranch() bool { return validate(request{id: rounds}) == nil }

//go:noinline
func ScratchBuffer() int {
	for i := range rounds {
		var buf [8]byte
		buf[0] = byte(i)
		unknown.Write(buf[:])
	}
	return rounds
}

var failure error = requestError{}

func AsType() bool {
	var target requestError
	if errors.As(failure, &target) {
		return target.request == nil
	}
	return false
}

func AsOnCopy() bool {
	var target requestError
	return errors.As(failure, &target) && target.request == nil
}
