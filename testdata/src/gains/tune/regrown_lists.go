package tune

var byWord = map[string][]int{}

func ListsInMap() int {
	clear(byWord)
	for i, word := range words {
		byWord[word] = append(byWord[word], i)
	}
	return len(byWord)
}
