package tune

func Local() int {
	list := make([]string, 0, len(words[0]))
	for _, word := range words {
		list = append(list, word, word)
	}
	unknown.Sort(list)
	keptWords = list
	return len(list)
}

var keptWords []string
