package tune

type walker struct{ next func() string }

var someWalker = new(walker)

func (c *walker) start(list []string) {
	i := 0
	c.next = func() string { i++; return list[i] }
}

func InField() string {
	someWalker.start(words)
	return someWalker.next()
}
