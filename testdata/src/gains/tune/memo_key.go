package tune

var attributes = map[string]int{}

func UsualKey() int {
	clear(attributes)
	attributes[string(input[:5])] = 1
	return len(attributes)
}
