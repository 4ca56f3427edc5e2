package format

func ThreeLines() string {
	s := name + "\t"
	s += name + "\t"
	s += name + "\n"
	return s
}
