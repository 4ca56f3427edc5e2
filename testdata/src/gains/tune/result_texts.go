package tune

var marked = make([]string, len(words))

//go:noinline
func inTags(word string) string { return "<" + word + ">" }

func KeptTexts() string {
	for i, word := range words {
		marked[i] = inTags(word)
	}
	return marked[3]
}
