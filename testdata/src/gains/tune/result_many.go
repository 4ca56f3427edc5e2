package tune

type pairOf struct{ key, value string }

var pairList = make([]*pairOf, 0, 16)

//go:noinline
func newPair(key string) *pairOf { return &pairOf{key, line} }

func KeptObjects() int {
	pairList = pairList[:0]
	for _, word := range words {
		pairList = append(pairList, newPair(word))
	}
	return len(pairList)
}
