package hoist

func Scratch128KiB() (n int) {
	for _, row := range rows {
		seen := make([]bool, 1<<17)
		for _, x := range row {
			if !seen[x] {
				seen[x] = true
				n++
			}
		}
	}
	return n
}
