package prealloc

type arguments struct{ words []string }

func (a *arguments) add(word string) {
	a.words = append(a.words, word)
}

func FirstCapacity() []string {
	a := &arguments{}
	for range 7 {
		a.add(name)
	}
	return a.words
}
