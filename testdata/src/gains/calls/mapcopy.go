package calls

import "maps"

var base = func() map[int]int {
	m := map[int]int{}
	for i := range 100 {
		m[i] = i
	}
	return m
}()

func HundredEntries() int {
	m := map[int]int{}
	maps.Copy(m, base)
	return len(m)
}
