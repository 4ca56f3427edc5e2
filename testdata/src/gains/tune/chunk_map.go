package tune

type nesting struct{ depths map[int]*int }

//go:noinline
func (n *nesting) enter(rule int) int {
	depth, found := n.depths[rule]
	if !found {
		first := 0
		n.depths[rule] = &first
		depth = &first
	}
	*depth++
	return *depth
}

func ValuesInMap() (sum int) {
	n := &nesting{depths: map[int]*int{}}
	for _, word := range words {
		sum += n.enter(len(word))
	}
	return sum
}
