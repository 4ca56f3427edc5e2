package tune

//go:noinline
func writeByte(c byte) int {
	room := [1]byte{c}
	return unknown.Parse(room[:])
}

func SmallBuffer() (n int) {
	for _, c := range input {
		n += writeByte(c)
	}
	return n
}
