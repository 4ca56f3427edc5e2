package prealloc

//go:noinline
func FirstCapacity() []string {
	var words []string
	for n := 100; n > 0; n /= 2 {
		words = append(words, name)
	}
	return words
}
