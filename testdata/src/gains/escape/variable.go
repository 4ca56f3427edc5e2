package escape

//go:noinline
func validate(r request) error {
	if r.id < 0 {
		return requestError{&r}
	}
	return nil
}

func ColdBranch() bool { return validate(request{id: rounds}) == nil }

func ScratchBuffer() int {
	for i := range rounds {
		var buf [8]byte
		buf[0] = byte(i)
		unknown.Write(buf[:])
	}
	return rounds
}
