package prealloc

type arguments struct{ words []string }

//go:noinline
func FirstCapacity() *arguments {
	var words []string
	for n := 100; n > 0; n /= 2 {
		words = append(words, name)
	}
	return &arguments{words}
}
