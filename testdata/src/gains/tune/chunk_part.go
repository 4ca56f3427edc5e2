package tune

type summary struct {
	name  *string
	count int
}

func Pointed() int {
	name := words[0]
	kept = &summary{name: &name, count: rounds}
	return len(name)
}
