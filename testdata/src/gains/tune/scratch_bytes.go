package tune

func Bytes() int {
	return unknown.Parse([]byte(line))
}
