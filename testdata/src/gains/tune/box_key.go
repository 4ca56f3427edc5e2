package tune

func TypedKeys() int {
	seen := map[any]bool{}
	for i := range 4 {
		seen[line[i:]] = true
	}
	return len(seen)
}
