package tune

var paths = make([]string, len(words))

func TextsInLoop() string {
	for i, word := range words {
		paths[i] = "/" + word
	}
	return paths[3]
}
