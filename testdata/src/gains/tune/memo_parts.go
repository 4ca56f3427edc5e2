package tune

var edges = map[string]int{line + ">" + words[0]: 1}

func KeyOfParts() int {
	return edges[line+">"+words[0]]
}
