package escape

func OneElement() int {
	for i := range rounds {
		unknown.Put([]int{i})
	}
	return rounds
}
