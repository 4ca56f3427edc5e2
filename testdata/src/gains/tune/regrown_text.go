package tune

type wordReader struct{ word string }

//go:noinline
func (w *wordReader) add(r rune) {
	w.word += string(r)
}

func Characters() int {
	w := new(wordReader)
	for _, r := range line {
		if r != ',' {
			w.add(r)
			continue
		}
		keptText, w.word = w.word, ""
	}
	return len(keptText)
}
