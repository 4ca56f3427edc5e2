package tune

type logger struct{ fields []string }

var root = &logger{words[:2:2]}

//go:noinline
func (l *logger) log(more ...string) {
	all := append(l.fields, more...)
	unknown.Sort(all)
}

func AppendedCopy() int {
	root.log(words[2:4]...)
	return len(root.fields)
}
